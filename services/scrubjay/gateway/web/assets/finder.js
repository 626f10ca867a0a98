// The top bar's box: the best few hits under it, on any page.

import { newestOnly, walkWithArrows } from "./hits.js";

const list = document.getElementById("quick");
const form = list.closest("form");
const box = form.elements.query;
const hits = newestOnly(list);

function close() {
  hits.cancel();
  list.hidden = true;
}

function search() {
  if (!box.value.trim()) return close();
  hits.show(`${form.action}/quick?${new URLSearchParams({ query: box.value })}`, () => (list.hidden = false));
}

walkWithArrows(box, list);
box.addEventListener("input", search);
// Typed before this script arrived.
if (document.activeElement === box) search();
box.addEventListener("focus", () => list.hidden && search());
// Safari does not focus a link that is clicked, so the list would close under the pointer.
list.addEventListener("mousedown", (event) => event.preventDefault());
// A hit in the note that is open only moves the page.
list.addEventListener("click", ({ target }) => target.closest("a") && close());
form.addEventListener("focusout", ({ relatedTarget }) => form.contains(relatedTarget) || close());
form.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || list.hidden) return;
  event.preventDefault();
  box.focus();
  close();
});
