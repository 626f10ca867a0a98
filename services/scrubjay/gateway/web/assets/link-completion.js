// Offers notes after `[[`. The focus stays in the text, as in a combobox.

import { element } from "./elements.js";
import { send } from "./server.js";
import { type } from "./typing.js";

const OPEN_LINK = /\[\[([^[\]|#\n]*)$/;
const REST_OF_LINK = /^[^[\]|#\n]*?(\\?[|#][^[\]\n]*)?\]\]/;
const LONGEST = 200;
const PAUSE = 100;

/** How far below the textarea's top the caret's line ends. */
function caretBottom(area) {
  const caret = element("span", {}, "\u200b");
  const mirror = element("div", { className: "caret-mirror" }, area.value.slice(0, area.selectionStart), caret);
  mirror.style.width = `${area.clientWidth}px`;
  area.after(mirror);
  const bottom = caret.offsetTop + caret.offsetHeight - area.scrollTop;
  mirror.remove();
  return bottom;
}

export function completeLinks(area, project, path) {
  const list = document.getElementById("completions");
  const count = document.getElementById("completion-count");
  const typed = () => OPEN_LINK.exec(area.value.slice(Math.max(0, area.selectionStart - LONGEST), area.selectionStart))?.[1];
  let offers = [];
  let active = 0;
  let turn = 0;

  function close() {
    turn++;
    list.hidden = true;
    count.textContent = "";
    area.removeAttribute("aria-activedescendant");
  }

  function activate(index) {
    active = (index + offers.length) % offers.length;
    [...list.children].forEach((option, at) => (option.ariaSelected = String(at === active)));
    area.setAttribute("aria-activedescendant", list.children[active].id);
  }

  function choose({ link }) {
    const [words, caret] = [typed(), area.selectionStart];
    // Inside a link that is closed already, the rest of its target goes too.
    const [rest = "", headingAndLabel = ""] = REST_OF_LINK.exec(area.value.slice(caret, caret + LONGEST)) ?? [];
    const whole = link.replace(/\]\]$/, () => `${headingAndLabel}]]`);
    if (words !== undefined) type(area, whole, caret - words.length - 2, caret + rest.length);
    close();
  }

  async function offer() {
    const [words, mine] = [typed(), ++turn];
    if (words === undefined) return close();
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    if (mine !== turn) return;
    const address = `/p/${project}/completions?${new URLSearchParams({ path: path(), typed: words })}`;
    const found = await send(address).then((response) => response.json()).catch(() => []);
    if (mine !== turn) return;
    if (!(offers = found).length) return close();
    list.replaceChildren(...offers.map((each, at) => element(
      "li",
      { id: `completion-${at}`, role: "option", onclick: () => choose(each) },
      element("bdi", {}, each.title), " ", element("bdi", { className: "soft small" }, each.path),
    )));
    list.hidden = false;
    const below = caretBottom(area) + 6;
    const fits = area.getBoundingClientRect().top + below + list.offsetHeight < visualViewport.height;
    list.style.top = `${fits ? below : below - list.offsetHeight - 30}px`;
    count.textContent = `${offers.length} to choose from, with the arrow keys and Enter.`;
    activate(0);
  }

  const KEYS = {
    ArrowDown: () => activate(active + 1),
    ArrowUp: () => activate(active - 1),
    Enter: () => choose(offers[active]),
    Tab: () => choose(offers[active]),
    Escape: close,
  };
  area.addEventListener("keydown", (event) => {
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) close();
    if (list.hidden || event.isComposing || !KEYS[event.key]) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  area.addEventListener("input", offer);
  area.addEventListener("blur", close);
  area.addEventListener("click", close);
  list.addEventListener("mousedown", (event) => event.preventDefault());
}
