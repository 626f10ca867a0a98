// Tells the person what happened. A tone is good, warn, bad or accent.

export function notice(text, tone) {
  return Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });
}

export function toast(text, tone = "good") {
  const shown = notice(text, tone);
  document.getElementById("toasts").replaceChildren(shown);
  setTimeout(() => shown.remove(), tone === "good" ? 3000 : 10000);
}
