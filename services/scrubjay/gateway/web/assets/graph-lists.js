// The graph in words: its legend, its notes and a chosen note's links.

import { element } from "./elements.js";

const AT_ONCE = 100;

function entry(hue, name, remark, properties) {
  const swatch = element("span", { className: `swatch hue-${hue}` });
  const aside = element("span", { className: "soft small" }, remark);
  return element("button", { type: "button", ...properties }, swatch, element("bdi", {}, name), " ", aside);
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function legendOf(groups, onToggle) {
  return groups.map(({ name, members }, hue) =>
    entry(hue, name, members.length.toLocaleString("en"), { ariaPressed: "false", onclick: () => onToggle(hue) }),
  );
}

/** A heading and a list of `{note, remark}`, which grows on request. */
export function listOf(heading, rows, { choose, hover }) {
  const list = element("ul", { ariaLabel: heading });
  const more = element("button", { type: "button", className: "quiet" }, "Show more");
  function grow() {
    const added = rows.slice(list.children.length, list.children.length + AT_ONCE).map(({ note, remark }) => {
      const [enter, leave] = [() => hover(note), () => hover(null)];
      const pointing = { onpointerenter: enter, onfocus: enter, onpointerleave: leave, onblur: leave };
      return entry(note.hue, note.title, remark, { title: note.path, onclick: () => choose(note), ...pointing });
    });
    list.append(...added.map((button) => element("li", {}, button)));
    more.hidden = list.children.length === rows.length;
    return added;
  }
  more.onclick = () => grow()[0].focus();
  grow();
  return [element("h2", {}, heading), list, more];
}
