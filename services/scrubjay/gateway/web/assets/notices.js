// Tells the person what happened. A tone is good, warn, bad or accent.

export function notice(text, tone) {
  return Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });
}

/** A notice that a screen reader says at once. */
export function urgent(text, tone = "bad") {
  return Object.assign(notice(text, tone), { role: "alert" });
}

export function toast(text, tone = "good") {
  const shown = notice(text, tone);
  document.getElementById("toasts").replaceChildren(shown);
  setTimeout(() => shown.remove(), tone === "good" ? 3000 : 10000);
}
