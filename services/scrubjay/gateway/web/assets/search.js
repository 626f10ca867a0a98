// The search page. Its address always holds the search.

import { newestOnly, walkWithArrows } from "./hits.js";

const WHILE_INDEXING = 3000;
const form = document.getElementById("search");
const list = document.getElementById("hits");
const box = form.elements.query;
const hits = newestOnly(list);
let isAnswered = true;
let opensFirst = false;

function search() {
  const asked = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  isAnswered = opensFirst = false;
  hits.show(`${form.action}/hits?${asked}`, () => {
    history.replaceState(null, "", asked.size ? `?${asked}` : form.action);
    document.getElementById("everywhere")?.setAttribute("href", `/search?${asked}`);
    isAnswered = true;
    if (opensFirst) openFirst();
  });
}

/** Enter means the first hit of what was typed, so it waits for that answer. */
function openFirst() {
  opensFirst = !isAnswered;
  if (isAnswered) list.querySelector("a.hit")?.click();
}

walkWithArrows(box, list);
box.setSelectionRange(box.value.length, box.value.length);
form.addEventListener("input", search);
// Typed before this script arrived.
if (box.value !== box.defaultValue) search();
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (document.activeElement === box) openFirst();
});

// More may be found soon. Hits that someone is looking into are left alone.
setInterval(() => {
  const isInUse = list.matches(":focus-within, :hover") || list.querySelector("[open]");
  if (!isAnswered || isInUse || document.hidden || !list.querySelector("[data-indexing]")) return;
  hits.show(`${form.action}/hits${location.search}`);
}, WHILE_INDEXING);
