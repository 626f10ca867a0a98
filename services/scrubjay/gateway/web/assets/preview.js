// Keeps the preview in step with the text, with one request under way at a time.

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
