// The box, the legend and the lists beside the graph, kept in step with its picture.

import { counted, legendOf, listOf } from "./graph-lists.js";
import { colour, folded } from "./graph-model.js";

const part = (id) => document.getElementById(id);

export const addressOf = (note) => `/n/${note.id}`;

/** Returns the function that chooses a note, or with null none. */
export function showPanel(picture, projectId) {
  const { notes, camera } = picture;
  const [box, lists, legend] = ["find-note", "graph-lists", "legend"].map(part);
  const actions = { choose: goTo, hover: (note) => picture.change({ hovered: note }) };
  let onlyHue = null;

  function matching() {
    const words = folded(box.value).split(/\s+/);
    return notes.filter((note) => (onlyHue ?? note.hue) === note.hue && words.every((word) => note.words.includes(word)));
  }

  function listNotes() {
    const [found, isNarrowed] = [matching(), box.value.trim() !== "" || onlyHue !== null];
    picture.change({ found: isNarrowed ? new Set(found) : null });
    const heading = isNarrowed ? `${counted(found.length, "note")} found` : "Notes, the best linked first";
    return listOf(heading, found.map((note) => ({ note, remark: counted(note.near.size, "link") })), actions);
  }

  function listLinks(note) {
    Object.assign(part("chosen-title"), { textContent: note.title, href: addressOf(note) });
    part("chosen-path").textContent = note.path;
    part("chosen-around").href = `${addressOf(note)}/graph`;
    const folder = new URLSearchParams({ path: note.folders.join("/") });
    Object.assign(part("chosen-folder"), { href: `/p/${projectId}/graph?${folder}`, hidden: !note.folders.length });
    return Object.entries({ "Links to": note.to, "Linked from": note.from }).flatMap(([heading, links]) => {
      const rows = links.map(({ note, type }) => ({ note, remark: type === "links_to" ? "" : type }));
      return listOf(`${heading} ${counted(new Set(links.map(({ note }) => note)).size, "note")}`, rows, actions);
    });
  }

  function choose(note) {
    part("chosen").hidden = !note;
    lists.replaceChildren(...(note ? listLinks(note) : listNotes()));
    lists.scrollTop = 0;
    picture.change({ chosen: note, hovered: null });
  }

  function goTo(note) {
    choose(note);
    if (!camera.shows(note) || camera.scale < 0.9) camera.goTo(note);
    part("chosen-title").focus();
  }

  function toggle(hue) {
    onlyHue = onlyHue === hue ? null : hue;
    [...legend.children].forEach((button, at) => (button.ariaPressed = String(at === onlyHue)));
    choose(null);
  }

  function recolour() {
    onlyHue = null;
    legend.replaceChildren(...legendOf(colour(notes, part("colour-by").value), toggle));
    choose(picture.chosen);
  }

  function backToAll() {
    choose(null);
    lists.querySelector("li button")?.focus();
  }

  box.oninput = () => choose(null);
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || !matching().length) return;
    // The same press would go on to follow the link that is about to be focused.
    event.preventDefault();
    const [found, typed] = [matching(), folded(box.value.trim())];
    goTo(found.find((note) => folded(note.title) === typed) ?? found[0]);
  };
  part("colour-by").onchange = recolour;
  part("unchoose").onclick = backToAll;
  part("graph").addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape" || !picture.chosen) return;
    if (target.closest("#chosen, #graph-lists")) backToAll();
    else choose(null);
  });
  recolour();
  return choose;
}
