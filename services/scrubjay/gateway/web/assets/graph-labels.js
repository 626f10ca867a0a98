// Titles under the dots. One that would touch a more important one is left out, until zooming makes room.

const HEIGHT = 15;
const GAP = 6;
const LONGEST = 32;
const PIXELS_FOR_EACH = 11000;
const MOST_TRIED = 500;
const letters = new Intl.Segmenter();

function labelOf(pen, title) {
  const start = Array.from(letters.segment(title.slice(0, 400)), ({ segment }) => segment);
  const text = start.length > LONGEST ? `${start.slice(0, LONGEST - 1).join("")}…` : start.join("");
  return { text, width: pen.measureText(text).width };
}

/** `notes` are in sight, the most important first. */
export function drawLabels(pen, notes, { width, height }, palette) {
  Object.assign(pen, { font: palette.font, textBaseline: "top", lineJoin: "round", lineWidth: 3 });
  Object.assign(pen, { fillStyle: palette.ink, strokeStyle: palette.paper });
  const taken = [];
  for (const note of notes.slice(0, MOST_TRIED)) {
    const label = (note.label ??= labelOf(pen, note.title));
    const left = Math.max(Math.min(note.left - label.width / 2, width - label.width - GAP), GAP);
    const [top, right] = [note.top + note.size + 3, left + label.width + GAP];
    if (taken.some((box) => left < box.right && right > box.left && Math.abs(top - box.top) < HEIGHT)) continue;
    pen.strokeText(label.text, left, top);
    pen.fillText(label.text, left, top);
    if (taken.push({ left, right, top }) > (width * height) / PIXELS_FOR_EACH) break;
  }
}
