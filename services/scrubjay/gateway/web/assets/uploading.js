// Sends a file's bytes, then gives them a path.

import { Refusal, call } from "./server.js";

/** Resolves to the checksum. Unlike fetch, XMLHttpRequest tells its progress, from 0 to 1. */
export function upload(project, file, onProgress) {
  return new Promise((resolve, reject) => {
    // The server would say so only after taking that much.
    const limit = Number(document.querySelector("[data-largest-file]").dataset.largestFile);
    if (file.size > limit) throw new Refusal({ error: "TOO_LARGE", message: `A file may have ${limit.toLocaleString("en")} bytes, and this has ${file.size.toLocaleString("en")}.` });
    const request = new XMLHttpRequest();
    const cutOff = { error: "UNAVAILABLE", message: "The upload was cut off: the server is away, or the file cannot be read." };
    request.open("PUT", `/api/v1/blobs?project=${project}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 1);
    request.onloadend = () =>
      request.status === 200 ? resolve(request.response.checksum) : reject(new Refusal(request.response ?? cutOff));
    request.send(file);
  });
}

/** Placing bytes checks no lock, so the server is asked with an edit that changes nothing. */
export async function isLocked(project, identifier) {
  try {
    await call("rewrite", { project, identifier, base: "", content: "" });
    return false;
  } catch (refusal) {
    // The second is for a file that is not a note.
    if (!["LOCKED", "INVALID_ARGUMENT"].includes(refusal.body?.error)) throw refusal;
    return refusal.body.error === "LOCKED";
  }
}

/** A file that is there already is replaced only if `base_checksum` is its own. */
export async function place(project, path, checksum, base_checksum) {
  const { outcomes: [outcome] } = await call("commit", { project, changes: [{ action: "put", path, checksum, base_checksum }] });
  if (outcome.error) throw new Refusal(outcome);
}
