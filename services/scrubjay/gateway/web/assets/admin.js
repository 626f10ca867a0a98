// A picker closes as a menu does: on Escape, and on a click elsewhere.

import "./shown-once.js";

document.addEventListener("click", ({ target }) => {
  const open = document.querySelector(".picker[open]");
  if (open && !open.contains(target)) open.open = false;
});

document.addEventListener("keydown", ({ key }) => {
  const open = document.querySelector(".picker[open]");
  if (!open || key !== "Escape") return;
  open.open = false;
  open.querySelector("summary").focus();
});
