// The sidebar's folders. Each is listed when it is opened, a page at a time.

import { element } from "./elements.js";
import { call } from "./server.js";

const CONTROLS = "a, summary, button";
const tree = document.getElementById("tree");
// The file or folder that the page is about. Only a file has an id.
const here = document.querySelector(".crumbs")?.dataset ?? {};

const leadsHere = (path) => `${here.path}/`.startsWith(`${path}/`);

function row({ kind, id, title, file_path: path }) {
  const name = (kind === "folder" ? path.split("/").pop() : title).slice(0, 300);
  const label = element(kind === "folder" ? "summary" : "a", { title: name }, name);
  if (path === here.path) label.ariaCurrent = "location";
  if (kind !== "folder") return element("li", { path }, Object.assign(label, { href: `/n/${id}` }));
  const list = element("ul");
  const folder = element("details", { open: leadsHere(path) }, label, list);
  folder.addEventListener("toggle", () => load(list, path), { once: true });
  return element("li", { path }, folder);
}

/** The next step towards this page, which is shown even when it lies beyond the first page of a folder. */
function stepFrom(folder) {
  if (!here.path || here.path === folder || (folder && !leadsHere(folder))) return null;
  const path = here.path.split("/").slice(0, folder ? folder.split("/").length + 1 : 1).join("/");
  return { kind: path === here.path && here.id ? "file" : "folder", id: here.id, title: here.title, file_path: path };
}

/** Lists a page of a folder in place of `button`, the row that asked for it. */
async function load(list, path, page = 1, button = null) {
  if (list.ariaBusy) return;
  list.ariaBusy = "true";
  const asksFor = (next, words) => {
    const item = element("li", {}, element("button", { onclick: () => load(list, path, next, item) }, words));
    return item;
  };
  const added = [];
  try {
    const { project, pageSize } = tree.dataset;
    const { results, has_more } = await call("list", { project, path, page, page_size: pageSize });
    const shown = new Map([...list.children].map((item) => [item.path, item]));
    added.push(...results.map((entry) => shown.get(entry.file_path) ?? row(entry)));
    if (has_more) added.push(asksFor(page + 1, "Show more"));
    const step = has_more && page === 1 && stepFrom(path);
    if (step && !added.some((item) => item.path === step.file_path)) added.push(row(step));
  } catch {
    added.push(asksFor(page, "Could not be listed. Try again"));
  }
  if (button) button.replaceWith(...added);
  else list.append(...added);
  list.ariaBusy = null;
  if (button) added[0]?.querySelector(CONTROLS).focus();
  else reveal(list.querySelector("[aria-current]"));
  makeTabStop(tree.querySelector("[tabindex='0']") ?? tree.querySelector(CONTROLS));
}

function reveal(current) {
  if (!current) return;
  makeTabStop(current);
  tree.scrollTop += current.getBoundingClientRect().top - tree.getBoundingClientRect().top - tree.clientHeight / 2;
}

const rows = () => [...tree.querySelectorAll(CONTROLS)].filter((each) => each.checkVisibility());

/** Tab passes the whole tree in one step, and the arrow keys move within it. */
function makeTabStop(stop) {
  for (const each of tree.querySelectorAll(CONTROLS)) each.tabIndex = each === stop ? 0 : -1;
}

function afterKey(key, from) {
  const all = rows();
  const folder = from.matches("summary") && from.parentElement;
  if (folder && key === (folder.open ? "ArrowLeft" : "ArrowRight")) {
    folder.open = !folder.open;
    return from;
  }
  const next = all[all.indexOf(from) + 1];
  return {
    ArrowDown: next,
    ArrowUp: all[all.indexOf(from) - 1],
    ArrowRight: folder && next,
    ArrowLeft: from.closest("ul").closest("details")?.firstElementChild,
    Home: all[0],
    End: all.at(-1),
  }[key];
}

tree.addEventListener("focusin", ({ target }) => target.matches(CONTROLS) && makeTabStop(target));
tree.addEventListener("keydown", (event) => {
  const next = !event.altKey && !event.metaKey && event.target.matches(CONTROLS) && afterKey(event.key, event.target);
  if (!next) return;
  event.preventDefault();
  next.focus();
});
document.getElementById("sidebar").addEventListener("toggle", () => reveal(tree.querySelector("[aria-current]")));
load(tree.firstElementChild, "");
