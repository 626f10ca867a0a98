// Mouse, touch and keys on the graph's canvas.

const STEP = 60;
const ZOOM = 1.4;
// A press that travels no further than this is a click.
const SLIP = 6;
const KEYS = {
  ArrowLeft: (camera) => camera.pan(STEP, 0),
  ArrowRight: (camera) => camera.pan(-STEP, 0),
  ArrowUp: (camera) => camera.pan(0, STEP),
  ArrowDown: (camera) => camera.pan(0, -STEP),
  "+": (camera) => camera.zoom(ZOOM),
  "=": (camera) => camera.zoom(ZOOM),
  "-": (camera) => camera.zoom(1 / ZOOM),
  0: (camera) => (camera.isFitting = true),
};

export function listen(picture, { choose, open }) {
  const { canvas, camera } = picture;
  const pressed = new Map();
  let travelled = 0;

  function press(key) {
    KEYS[key](camera);
    picture.change();
  }

  function hover(note) {
    canvas.classList.toggle("pointing", note !== null);
    if (note !== picture.hovered) picture.change({ hovered: note });
  }

  /** Each of two fingers moves the picture half as far as it moves itself. */
  function drag(id, to) {
    const from = pressed.get(id);
    const other = [...pressed.values()].find((each) => each !== from);
    pressed.set(id, to);
    travelled += Math.hypot(to.x - from.x, to.y - from.y);
    if (travelled <= SLIP) return;
    camera.pan((to.x - from.x) / pressed.size, (to.y - from.y) / pressed.size);
    if (other) {
      const apart = ({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1;
      camera.zoom(apart(to) / apart(from), (to.x + other.x) / 2, (to.y + other.y) / 2);
    }
    picture.change();
  }

  const on = (name, act) => canvas.addEventListener(name, act, { passive: false });
  const noteUnder = (event) => picture.noteAt(event.offsetX, event.offsetY);
  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (!pressed.size) travelled = 0;
    pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    canvas.setPointerCapture(event.pointerId);
  });
  on("pointermove", (event) => {
    if (pressed.has(event.pointerId)) drag(event.pointerId, { x: event.offsetX, y: event.offsetY });
    else hover(noteUnder(event));
  });
  on("lostpointercapture", (event) => pressed.delete(event.pointerId));
  on("pointerleave", () => hover(null));
  on("click", (event) => travelled <= SLIP && choose(noteUnder(event)));
  on("dblclick", (event) => noteUnder(event) && open(noteUnder(event)));
  on("wheel", (event) => {
    event.preventDefault();
    // A trackpad's pinch arrives as a wheel with Ctrl, in small steps. Some wheels count lines, not pixels.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    camera.zoom(Math.exp(-Math.min(Math.max(pixels, -200), 200) / 450), event.offsetX, event.offsetY);
    picture.change();
  });
  on("keydown", (event) => {
    if (event.key === "Enter" && picture.chosen) open(picture.chosen);
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in KEYS)) return;
    event.preventDefault();
    press(event.key);
  });
  for (const button of document.querySelectorAll("[data-press]")) button.onclick = () => press(button.dataset.press);
}
