// Titles beside the dots. One that has no room is left out, until zooming makes some.

const HEIGHT = 14;
const GAP = 3;
const LONGEST = 32;
const MOST = 45;
const MOST_TRIED = 300;
// So many of the first may lie over a dot, or the crowded middle would have no names at all.
const INSISTENT = 8;
// A label may lie over a dot with a smaller radius.
const SPECK = 3;
const letters = new Intl.Segmenter();

function labelOf(pen, title) {
  const start = Array.from(letters.segment(title.slice(0, 400)), ({ segment }) => segment);
  const text = start.length > LONGEST ? `${start.slice(0, LONGEST - 1).join("")}…` : start.join("");
  return { text, width: pen.measureText(text).width };
}

const boxAt = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });
const touches = (box, others, gap) =>
  others.some((each) => box.left < each.right + gap && box.right > each.left - gap && box.top < each.bottom && box.bottom > each.top);

/** Below the dot, above it, to its right and to its left, as far as those are on the canvas. */
function spotsOf({ left, top, size, label: { width } }, camera) {
  const [centred, level, away] = [left - width / 2, top - HEIGHT / 2, size + GAP];
  return [[centred, top + away], [centred, top - away - HEIGHT], [left + away, level], [left - away - width, level]]
    .map(([x, y]) => boxAt(x, y, width, HEIGHT))
    .filter((box) => box.left > 0 && box.top > 0 && box.right < camera.width && box.bottom < camera.height);
}

/** `notes` are in sight, the most important first. */
export function drawLabels(pen, notes, camera, palette) {
  Object.assign(pen, { font: palette.font, textBaseline: "middle", lineJoin: "round", lineWidth: 3 });
  Object.assign(pen, { fillStyle: palette.ink, strokeStyle: palette.paper });
  const [tried, taken] = [notes.slice(0, MOST_TRIED), []];
  const dots = tried.filter(({ size }) => size >= SPECK).map(({ left, top, size }) => boxAt(left - size, top - size, 2 * size, 2 * size));
  for (const [rank, note] of tried.entries()) {
    // Among many specks, nobody could tell whose label is whose.
    if (note.size < SPECK && rank >= INSISTENT && notes.length > MOST) break;
    note.label ??= labelOf(pen, note.title);
    const free = spotsOf(note, camera).filter((box) => !touches(box, taken, 2 * GAP));
    const spot = free.find((box) => !touches(box, dots, 0)) ?? (rank < INSISTENT && free[0]);
    if (!spot) continue;
    pen.strokeText(note.label.text, spot.left, spot.top + HEIGHT / 2);
    pen.fillText(note.label.text, spot.left, spot.top + HEIGHT / 2);
    if (taken.push(spot) === MOST) break;
  }
}
