// Keeps the preview in step with the text, with one request under way at a time.

import { element } from "./elements.js";
import { notice } from "./notices.js";
import { send } from "./server.js";

const PAUSE = 200;

export function showPreview(area, project, path) {
  const preview = document.getElementById("preview");
  let shown = "";
  let isBusy = false;

  async function refresh() {
    if (isBusy || shown === area.value) return;
    isBusy = true;
    shown = area.value;
    try {
      const body = new URLSearchParams({ path: path(), text: shown });
      preview.innerHTML = (await (await send(`/p/${project}/preview`, { method: "POST", body })).text()).trim();
      preview.dispatchEvent(new Event("filled", { bubbles: true }));
    } catch (refusal) {
      preview.replaceChildren(notice(`There is no preview. ${refusal.message}`, "warn"));
    }
    setTimeout(() => ((isBusy = false), refresh()), PAUSE);
  }

  area.addEventListener("input", refresh);
  area.addEventListener("scroll", () => {
    preview.scrollTop = (area.scrollTop / (area.scrollHeight - area.clientHeight || 1)) * (preview.scrollHeight - preview.clientHeight);
  });
  document.getElementById("show-preview").addEventListener("click", ({ currentTarget: toggle }) => {
    toggle.ariaPressed = String(toggle.ariaPressed === "false");
  });
  refresh();
}

/** In the preview's place: the text that someone else saved, with the lines marked that `base` lacks. */
export function showTheirs(pane, text, base) {
  const known = new Set(base.split("\n"));
  const lines = document.createDocumentFragment();
  for (const line of text.split("\n")) lines.append(known.has(line) ? line : element("mark", {}, line), "\n");
  pane.querySelector("pre").replaceChildren(lines);
  pane.hidden = false;
  pane.scrollTop = (pane.querySelector("mark")?.offsetTop ?? 0) - pane.clientHeight / 3;
}
