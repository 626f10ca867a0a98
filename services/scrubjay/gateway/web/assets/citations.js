// Marks the lines or the place that the address names, and copies such an address.

import { copy } from "./app.js";
import { toast } from "./notices.js";

const article = document.querySelector(".note article");
const beside = document.getElementById("cite");
export const blocks = [...article.querySelectorAll("[data-lines]")];
export const linesOf = (block) => block.dataset.lines.split("-").map(Number);

function placeInAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return "";
  }
}

/** Lines that show nothing, such as a comment or the title, are stood for by what follows them. */
function citedBlocks(first, last) {
  const within = blocks.filter((block) => linesOf(block)[0] <= last && linesOf(block)[1] >= first);
  return within.length ? within : blocks.filter((block) => linesOf(block)[0] > last).slice(0, 1);
}

function showPlace() {
  for (const block of article.querySelectorAll(".cited")) block.classList.remove("cited");
  const place = placeInAddress();
  if (!/^(L\d|h-|\^)/.test(place)) return;
  const [, first, last = first] = place.match(/^L(\d+)(?:-L?(\d+))?$/) ?? [];
  const { from, to, total } = article.dataset;
  const isHere = first ? +first >= from && +first <= to : document.getElementById(place);
  const isInParts = +from > 1 || +to < total;
  if (!isHere && isInParts && new URLSearchParams(location.search).get("at") !== place) {
    return location.replace(`?${new URLSearchParams({ at: place })}${location.hash}`);
  }
  if (!isHere) return toast("That place is not in this note. Its history may have it.", "warn");
  const cited = first ? citedBlocks(+first, Math.max(first, last)) : [isHere];
  for (const block of cited) {
    block.classList.add("cited");
    for (let fold = block.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }
  const fits = cited.at(-1)?.getBoundingClientRect().bottom - cited[0]?.getBoundingClientRect().top < innerHeight / 3;
  cited[0]?.scrollIntoView({ block: first && fits ? "center" : "start" });
}

function selectedBlocks() {
  const selection = getSelection();
  if (selection.isCollapsed) return [];
  // A triple click ends at the very start of the next block.
  const range = selection.getRangeAt(0);
  const touched = blocks.filter((block) => range.intersectsNode(block));
  return touched.length > 1 && range.endOffset === 0 ? touched.slice(0, -1) : touched;
}

function cite(chosen) {
  if (chosen.length) location.replace(`#L${linesOf(chosen[0])[0]}-L${linesOf(chosen.at(-1))[1]}`);
  copy(location.origin + location.pathname + location.hash);
}

let pointedAt;
article.addEventListener("pointerover", ({ target }) => {
  const block = target.closest(".prose [data-lines]");
  if (!block) return;
  pointedAt = block;
  beside.hidden = false;
  beside.style.top = `${block.getBoundingClientRect().top - article.getBoundingClientRect().top}px`;
});
beside.addEventListener("click", () => cite(selectedBlocks().includes(pointedAt) ? selectedBlocks() : [pointedAt]));
document.getElementById("copy-link").addEventListener("click", () => cite(selectedBlocks()));

addEventListener("hashchange", showPlace);
showPlace();
// Pictures above the place push it down as they arrive.
addEventListener("load", () => article.querySelector(".cited") && article.querySelector("img") && showPlace());
