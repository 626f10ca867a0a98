// Fetches a note's facts and backlinks after its text, so that reading never waits for an index.

import { blocks, linesOf } from "./citations.js";
import { notice } from "./notices.js";
import { fill } from "./server.js";

const context = document.getElementById("context");
const items = new Map(blocks.filter((block) => block.matches("li > p")).map((item) => [linesOf(item)[0], item]));

/** The list below says when a fact holds, so its line in the text drops the raw fields for a word. */
function markInText(fact) {
  const item = items.get(+fact.dataset.line);
  if (!item || item.matches(".explained")) return;
  item.classList.add("explained");
  item.classList.toggle("ended", ["superseded", "expired"].includes(fact.dataset.standing));
  if (fact.dataset.standing !== "current") item.append(fact.querySelector(".standing").cloneNode(true));
}

async function show(query) {
  try {
    await fill(context, `${location.pathname}/context${query}`);
  } catch (refusal) {
    return context.replaceChildren(notice(`Facts and backlinks are missing. ${refusal.message}`, "warn"));
  }
  context.querySelectorAll("[data-line]").forEach(markInText);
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
