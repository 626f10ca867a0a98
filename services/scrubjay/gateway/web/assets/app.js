// What every page does. Templates ask for it with data attributes, since no script may be inline.

import { toast, urgent } from "./notices.js";
import { send } from "./server.js";
import { showTimes } from "./times.js";

const ON_CLICK = {
  "[data-opens]": (button) => document.getElementById(button.dataset.opens).showModal(),
  "[data-closes]": (button) => button.closest("dialog").close(),
  "[data-back]": () => history.back(),
  "[data-copies]": (button) => copy(document.getElementById(button.dataset.copies).textContent),
  "#theme": switchTheme,
};

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  } catch {
    toast("The browser would not copy it. Select the text, and copy that.", "bad");
  }
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  // The server reads it, so that the next page is never drawn in the other theme first.
  document.cookie = `scrubjay_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

/** Posts a form whose answer is a redirect. A refusal is shown in place, and what was typed stays. */
async function sendForm(form, button) {
  if (form.ariaBusy) return;
  const body = new URLSearchParams(new FormData(form, button));
  form.querySelector(":scope > [role=alert]")?.remove();
  form.ariaBusy = "true";
  try {
    const { url } = await send(form.getAttribute("action"), { method: "POST", body });
    if (url === location.href.split("#")[0]) location.reload();
    else location.assign(url);
  } catch (refusal) {
    form.ariaBusy = null;
    if (!form.matches(".stack")) return toast(refusal.message, "bad");
    form.lastElementChild.before(urgent(refusal.message));
  }
}

document.addEventListener("click", ({ target }) => {
  for (const [selector, act] of Object.entries(ON_CLICK)) {
    if (target.closest(selector)) act(target.closest(selector));
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if (!("send" in form.dataset)) return;
  event.preventDefault();
  sendForm(form, event.submitter);
});

// One key focuses a field, or presses a link or button.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog")) return;
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});

document.addEventListener("filled", showTimes);
showTimes();
setInterval(showTimes, 60000);
