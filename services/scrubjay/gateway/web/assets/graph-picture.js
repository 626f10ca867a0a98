// Draws the graph on a canvas: at most once a frame, and only after something has changed.

import { Camera } from "./graph-camera.js";
import { drawLabels } from "./graph-labels.js";
import { HUES } from "./graph-model.js";

const REACH = 8;

/** A canvas cannot read the theme's colours, so an element is asked what they come to. */
function paletteOf(canvas) {
  const probe = canvas.appendChild(document.createElement("span"));
  const palette = { font: `12px ${getComputedStyle(canvas).fontFamily}` };
  for (const name of [...Array(HUES).keys(), "link", "faint", "lit", "ink", "paper"]) {
    probe.className = `hue-${name}`;
    palette[name] = getComputedStyle(probe).color;
  }
  probe.remove();
  return palette;
}

export class Picture {
  camera = new Camera();
  hovered = null;
  chosen = null;
  // The notes that were asked for, in the box or the legend. Null when none were.
  found = null;
  isPlaced = false;
  isSettled = false;
  #frame = 0;
  #palette = null;

  constructor(canvas, model) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d") }, model);
    const retheme = () => {
      this.#palette = null;
      this.change();
    };
    new ResizeObserver(() => this.change()).observe(canvas);
    new MutationObserver(retheme).observe(document.documentElement, { attributeFilter: ["data-theme"] });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retheme);
  }

  change(changes = {}) {
    Object.assign(this, changes);
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.isPlaced) this.draw();
    });
  }

  noteAt(left, top) {
    let [nearest, least] = [null, REACH];
    for (const note of this.notes) {
      const distance = Math.hypot(note.left - left, note.top - top) - note.size;
      if (distance < least) [nearest, least] = [note, distance];
    }
    return nearest;
  }

  draw() {
    const { camera, notes, pen } = this;
    const palette = (this.#palette ??= paletteOf(this.canvas));
    this.#clear();
    if (camera.isFitting) camera.fit(notes);
    for (const note of notes) camera.place(note);
    const focus = this.hovered ?? this.chosen;
    const lit = focus ? new Set([focus, ...focus.near]) : this.found;
    const inSight = notes.filter((note) => camera.shows(note));
    const bright = lit ? inSight.filter((note) => lit.has(note)) : inSight;

    // From afar, thousands of lines would hide the dots.
    pen.globalAlpha = Math.min(0.2 + camera.scale, 1);
    this.#drawLinks(this.links, lit ? palette.faint : palette.link);
    pen.globalAlpha = 0.18;
    if (lit) this.#drawNotes(inSight.filter((note) => !lit.has(note)));
    pen.globalAlpha = 0.7;
    if (focus) this.#drawLinks([...focus.near].map((other) => [focus, other]), palette.lit);
    pen.globalAlpha = 1;
    this.#drawNotes(bright);
    for (const note of new Set([this.centre, this.chosen, this.hovered])) if (note) this.#drawRing(note);
    // Labels would flicker while the notes still move.
    if (this.isSettled) drawLabels(pen, bright.sort((a, b) => (b === focus) - (a === focus)), camera, palette);
  }

  #clear() {
    const { canvas, camera, pen } = this;
    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
    const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, camera.width, camera.height);
  }

  #drawLinks(links, colour) {
    const { pen, camera } = this;
    // A line of one device pixel is much quicker to draw than any wider one.
    Object.assign(pen, { strokeStyle: colour, lineWidth: 1 / devicePixelRatio });
    pen.beginPath();
    for (const [one, other] of links) {
      if (Math.max(one.left, other.left) < 0 || Math.min(one.left, other.left) > camera.width) continue;
      if (Math.max(one.top, other.top) < 0 || Math.min(one.top, other.top) > camera.height) continue;
      pen.moveTo(one.left, one.top);
      pen.lineTo(other.left, other.top);
    }
    pen.stroke();
  }

  #drawNotes(notes) {
    const { pen } = this;
    for (const [hue, alike] of Map.groupBy(notes, (note) => note.hue)) {
      pen.fillStyle = this.#palette[hue];
      for (const { left, top, size } of alike) {
        pen.beginPath();
        pen.arc(left, top, size, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  #drawRing({ left, top, size }) {
    const pen = Object.assign(this.pen, { strokeStyle: this.#palette.ink, lineWidth: 1.5 });
    pen.beginPath();
    pen.arc(left, top, size + 2, 0, 2 * Math.PI);
    pen.stroke();
  }
}
