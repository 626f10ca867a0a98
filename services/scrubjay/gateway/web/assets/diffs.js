// Fetches a diff when its <details data-diff> is first opened, and again if that failed.

import { notice } from "./notices.js";
import { fill } from "./server.js";

const asked = new WeakSet();

async function load(details) {
  if (!details.open || !details.dataset.diff || asked.has(details)) return;
  asked.add(details);
  try {
    await fill(details.lastElementChild, details.dataset.diff);
  } catch (refusal) {
    asked.delete(details);
    details.lastElementChild.replaceChildren(notice(refusal.message, "warn"));
  }
}

document.addEventListener("toggle", ({ target }) => load(target), { capture: true });
document.querySelectorAll("details[data-diff]").forEach(load);
