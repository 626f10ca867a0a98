// Search as you type: what the search page and the top bar share.

import { urgent } from "./notices.js";
import { fill } from "./server.js";

const PAUSE = 70;

/** `show` fills `list` from an address. Each call aborts the last, so an old answer never replaces a newer. */
export function newestOnly(list) {
  const said = Object.assign(document.createElement("span"), { className: "spoken", ariaLive: "polite" });
  list.after(said);
  let timer, asking;

  function cancel() {
    clearTimeout(timer);
    asking?.abort();
  }

  async function ask(address, then) {
    const { signal } = (asking = new AbortController());
    try {
      await fill(list, address, { signal });
    } catch (refusal) {
      if (signal.aborted) return;
      list.replaceChildren(urgent(refusal.message));
    }
    said.textContent = list.querySelector("[data-summary]")?.textContent ?? "There are results below.";
    then?.();
  }

  function show(address, then) {
    cancel();
    timer = setTimeout(ask, PAUSE, address, then);
  }

  return { show, cancel };
}

/** Arrows move between the box and the hits, which are links. Typing on a hit goes on in the box. */
export function walkWithArrows(box, list) {
  function onKey(event) {
    const stops = [box, ...list.querySelectorAll("a.hit")];
    const at = stops.indexOf(event.target);
    if (at < 0 || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[at + step]?.focus();
    } else if (event.key.length === 1 || event.key === "Backspace") {
      // Or the page would take it for a shortcut.
      event.stopPropagation();
      box.focus();
    }
  }
  box.addEventListener("keydown", onKey);
  list.addEventListener("keydown", onKey);
}
