// Keeps the health page current while there is work pending, and loads the slower tidy report.

import { notice, urgent } from "./notices.js";
import { fill } from "./server.js";

const PAUSE = 2000;
const [now, tidy, stale] = ["now", "tidy", "stale"].map((id) => document.getElementById(id));

/** Fills a part again. What was unfolded or focused stays so. */
async function refresh(part) {
  const heading = (details) => details.firstElementChild.firstChild.textContent;
  const controls = () => [...part.querySelectorAll("a, summary")];
  const folds = new Map([...part.querySelectorAll("details")].map((each) => [heading(each), each.open]));
  const focused = controls().indexOf(document.activeElement);
  await fill(part, part.dataset.from);
  for (const each of part.querySelectorAll("details")) each.open = folds.get(heading(each)) ?? each.open;
  if (document.activeElement === document.body) controls()[focused]?.focus({ preventScroll: true });
}

async function loadTidy() {
  try {
    await refresh(tidy);
  } catch (refusal) {
    const again = Object.assign(document.createElement("button"), { textContent: "Try again", onclick: loadTidy });
    tidy.replaceChildren(urgent(refusal.message), again);
  }
}

const isPending = () => now.querySelector("[data-pending]") !== null;
const firstReport = loadTidy();

if (isPending()) {
  while (isPending()) {
    await new Promise((resume) => setTimeout(resume, PAUSE));
    // A tab that is out of sight gets no frames, and so asks for nothing.
    await new Promise(requestAnimationFrame);
    try {
      await refresh(now);
      stale.replaceChildren();
    } catch (refusal) {
      if (!stale.firstChild) stale.append(notice(`These figures are out of date. ${refusal.message}`, "warn"));
      if (!["UNAVAILABLE", "RATE_LIMITED"].includes(refusal.body.error)) break;
    }
  }
  await firstReport;
  await loadTidy();
}
