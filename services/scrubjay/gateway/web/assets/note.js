// Fetches a note's facts and backlinks after its text, which so never waits for an index.

import { blocks, linesOf } from "./citations.js";
import { notice } from "./notices.js";
import { fill } from "./server.js";

const context = document.getElementById("context");

async function show(query) {
  try {
    await fill(context, `${location.pathname}/context${query}`);
  } catch (refusal) {
    return context.replaceChildren(notice(`Facts and backlinks are missing. ${refusal.message}`, "warn"));
  }
  const ended = new Set([...context.querySelectorAll("[data-ended]")].map((fact) => +fact.dataset.ended));
  for (const block of blocks) if (block.matches("li > p") && ended.has(linesOf(block)[0])) block.classList.add("ended");
  const standing = context.querySelector("[data-of-note]");
  if (standing) document.getElementById("standing").replaceChildren(standing);
}

context.addEventListener("click", (event) => {
  const turn = event.target.closest(".pager a");
  if (!turn) return;
  event.preventDefault();
  show(turn.search).then(() => context.focus());
});
show("");
