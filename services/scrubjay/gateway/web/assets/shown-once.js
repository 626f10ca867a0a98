// A dialog's form whose answer is a secret. It is in the page until the dialog closes, and never in an address.

import { urgent } from "./notices.js";
import { fill } from "./server.js";

async function showAnswer(form) {
  const dialog = form.closest("dialog");
  const answer = Object.assign(document.createElement("div"), { className: "stack" });
  form.querySelector("[role=alert]")?.remove();
  form.ariaBusy = "true";
  dialog.append(answer);
  try {
    await fill(answer, form.getAttribute("action"), { method: "POST", body: new URLSearchParams(new FormData(form)) });
  } catch (refusal) {
    answer.remove();
    return form.lastElementChild.before(urgent(refusal.message));
  } finally {
    form.ariaBusy = null;
  }
  form.hidden = true;
  // It may have been closed while the server worked, and this is the only chance to see it.
  if (!dialog.open) dialog.showModal();
  answer.querySelector("[data-copies]").focus();
  dialog.addEventListener("close", () => forget(form, answer), { once: true });
}

function forget(form, answer) {
  answer.remove();
  form.reset();
  form.hidden = false;
  if (form.dataset.showsOnce === "reload") location.reload();
}

document.addEventListener("submit", (event) => {
  if (!("showsOnce" in event.target.dataset)) return;
  event.preventDefault();
  if (!event.target.ariaBusy) showAnswer(event.target);
});
