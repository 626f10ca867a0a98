// What the scripts that change files share.

import { toast } from "./notices.js";

const NEWS = "scrubjay-news";

/** Not crypto.randomUUID, which a page served over plain HTTP lacks. */
export function newId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function folderOf(path) {
  return path.split("/").slice(0, -1).join("/");
}

/** The server words some refusals for agents. */
export function reason({ body, message }) {
  if (body?.error === "ALREADY_EXISTS" && body.file_path) return `${body.file_path} already exists. Choose another name.`;
  if (body?.error === "NOT_FOUND") return "It has been moved or deleted, or is no longer shared with you.";
  if (body?.error === "REVISION_CONFLICT") return "Someone changed it meanwhile, so it was left as it is.";
  return message;
}

/** Goes to a page, which then tells what happened. */
export function leaveFor(address, news, warnings) {
  try {
    sessionStorage.setItem(NEWS, JSON.stringify([[news, ...warnings].join(" "), warnings.length ? "warn" : "good"]));
  } finally {
    if (address === location.pathname + location.search) location.reload();
    else location.assign(address);
  }
}

export function tellNews() {
  const news = JSON.parse(sessionStorage.getItem(NEWS));
  sessionStorage.removeItem(NEWS);
  if (news) toast(...news);
}
