// The graph pages: asks for the notes, has a worker lay them out, and joins the picture to its controls.

import { listen } from "./graph-gestures.js";
import { counted } from "./graph-lists.js";
import { modelOf } from "./graph-model.js";
import { addressOf, showPanel } from "./graph-panel.js";
import { Picture } from "./graph-picture.js";
import { notice, urgent } from "./notices.js";
import { call } from "./server.js";

const part = (id) => document.getElementById(id);
const [root, state] = [part("graph"), part("graph-state")];
const asked = JSON.parse(root.dataset.asked);

function showInstead(element) {
  root.hidden = part("graph-keys").hidden = part("colour-by").parentElement.hidden = true;
  root.before(element);
  element.hidden = false;
}

const fail = (message) => showInstead(urgent(message));

function layOut(picture) {
  const { notes, links } = picture;
  const worker = new Worker(new URL("graph-layout.js", import.meta.url), { type: "module" });
  state.textContent = `Arranging ${counted(notes.length, "note")}…`;
  worker.onerror = () => fail("The graph could not be arranged. Load the page again.");
  worker.onmessage = ({ data: { xs, ys, isSettled } }) => {
    for (const note of notes) [note.x, note.y] = [xs[note.place], ys[note.place]];
    picture.change({ isPlaced: true, isSettled });
    if (isSettled) state.textContent = `${counted(notes.length, "note")}, ${counted(links.length, "link")}`;
  };
  const pairs = links.map((ends) => ends.map(({ place }) => place));
  worker.postMessage({ count: notes.length, pairs, isAnimated: !matchMedia("(prefers-reduced-motion: reduce)").matches });
}

function show(reply) {
  if (!reply.nodes.length) return showInstead(part("no-notes"));
  part("cut-short").hidden = !reply.truncated;
  // The last warning of a graph that is cut short says so, in an agent's words.
  for (const warning of reply.truncated ? reply.warnings.slice(0, -1) : reply.warnings) root.before(notice(warning, "warn"));
  const picture = new Picture(root.querySelector("canvas"), modelOf(reply, asked.identifier));
  layOut(picture);
  listen(picture, { choose: showPanel(picture, asked.project), open: (note) => location.assign(addressOf(note)) });
}

call("graph", asked).then(show, (refusal) => fail(refusal.message));
