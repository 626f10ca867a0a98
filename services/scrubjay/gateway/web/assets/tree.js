// The sidebar's folders. Each is listed when it is opened, a page at a time.

import { call } from "./server.js";

const tree = document.getElementById("tree");
// The file or folder that the page is about. Only a file has an id.
const here = document.querySelector(".crumbs")?.dataset ?? {};

const make = (name, properties, ...children) => {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
};
const leadsHere = (path) => `${here.path}/`.startsWith(`${path}/`);

function row({ kind, id, file_path: path }) {
  const name = path.split("/").pop().replace(kind === "folder" ? /$/ : /(?<=.)\.(md|markdown)$/i, "");
  const label = make(kind === "folder" ? "summary" : "a", { title: name }, name);
  if (path === here.path) label.ariaCurrent = "location";
  if (kind !== "folder") return make("li", { path }, Object.assign(label, { href: `/n/${id}` }));
  const list = make("ul");
  const folder = make("details", { open: leadsHere(path) }, label, list);
  folder.addEventListener("toggle", () => load(list, path), { once: true });
  return make("li", { path }, folder);
}

/** The next step towards this page, which is shown even when it lies beyond the first page of a folder. */
function stepFrom(folder) {
  if (!here.path || here.path === folder || (folder && !leadsHere(folder))) return null;
  const path = here.path.split("/").slice(0, folder ? folder.split("/").length + 1 : 1).join("/");
  return { kind: path === here.path && here.id ? "file" : "folder", id: here.id, file_path: path };
}

async function load(list, path, page = 1, asking = null) {
  const button = (words, next) => {
    const item = make("li", {}, make("button", { onclick: () => list.ariaBusy || load(list, path, next, item) }, words));
    return item;
  };
  list.ariaBusy = "true";
  const added = [];
  try {
    const { project, pageSize } = tree.dataset;
    const { results, has_more } = await call("list", { project, path, page, page_size: pageSize });
    const shown = new Map([...list.children].map((item) => [item.path, item]));
    added.push(...results.map((entry) => shown.get(entry.file_path) ?? row(entry)));
    const step = has_more && stepFrom(path);
    if (has_more) added.push(button("Show more", page + 1));
    if (step && page === 1 && !results.some((entry) => entry.file_path === step.file_path)) list.append(row(step));
  } catch {
    added.push(button("Could not be listed. Try again", page));
  }
  // A row that was shown ahead of its turn stays last, until its page comes.
  const early = [...list.children].filter((item) => item.path && !item.isPlaced && !added.includes(item));
  for (const item of added) item.isPlaced = true;
  list.append(...added, ...early);
  list.ariaBusy = null;
  asking?.remove();
  if (asking) added[0]?.querySelector("a, summary, button").focus();
  else reveal(list.querySelector("[aria-current]"));
  if (!tree.querySelector("[tabindex='0']")) makeTabStop(rows()[0]);
  else makeTabStop(tree.querySelector("[tabindex='0']"));
}

function reveal(current) {
  if (!current) return;
  makeTabStop(current);
  tree.scrollTop += current.getBoundingClientRect().top - tree.getBoundingClientRect().top - tree.clientHeight / 2;
}

const CONTROLS = "a, summary, button";
const rows = () => [...tree.querySelectorAll(CONTROLS)].filter((each) => each.checkVisibility());

/** Tab passes the whole tree in one step, and the arrow keys move within it. */
function makeTabStop(stop) {
  for (const each of tree.querySelectorAll(CONTROLS)) each.tabIndex = !stop || each === stop ? 0 : -1;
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
