// Changes a textarea's text for the person.

const MOST_LINES_TYPED = 40;

/** As if typed, so that Undo takes it back. Only execCommand does that, and only where the focus is. */
export function type(area, text, start = area.selectionStart, end = area.selectionEnd) {
  area.focus();
  area.setSelectionRange(start, end);
  if (document.activeElement === area && document.execCommand("insertText", false, text)) return;
  area.setRangeText(text, start, end, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Types only what differs. Chromium types line by line, and would freeze on many: those are put in without Undo. */
export function retype(area, text) {
  const [old, wanted] = [area.value, text].map((each) => each.split(/(?<=\n)/));
  let [start, end] = [0, area.value.length];
  while (old.length && old.at(-1) === wanted.at(-1)) end -= (wanted.pop(), old.pop()).length;
  let same = 0;
  while (same < old.length && old[same] === wanted[same]) start += old[same++].length;
  if (wanted.length - same > MOST_LINES_TYPED) swap(area, text);
  else if (area.value !== text) type(area, wanted.slice(same).join(""), start, end);
  area.focus();
}

/** Swaps in another version, and leaves the caret by the words that it was at. */
export function swap(area, text) {
  const { value, selectionStart: caret, scrollTop } = area;
  if (value === text) return;
  const before = value.slice(Math.max(0, caret - 40), caret);
  const found = text.indexOf(before);
  const moved = text.startsWith(value.slice(0, caret)) || found < 0 ? caret : found + before.length;
  area.value = text;
  area.setSelectionRange(moved, moved);
  area.scrollTop = scrollTop;
  area.dispatchEvent(new Event("input", { bubbles: true }));
}
