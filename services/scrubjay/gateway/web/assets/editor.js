// The editor: keeps a draft, saves, and says in place what stood in the way.

import { leaveFor, reason } from "./changes.js";
import { button, element } from "./elements.js";
import { Drafts } from "./drafts.js";
import { completeLinks } from "./link-completion.js";
import { embedFiles } from "./embedding.js";
import { notice, toast } from "./notices.js";
import { showPreview, showTheirs } from "./preview.js";
import { Saver } from "./saving.js";
import { retype, swap } from "./typing.js";

const [form, state, problem, theirs, discard] = ["editor", "save-state", "problem", "theirs", "discard"].map((id) => document.getElementById(id));
const { text: area, title, folder } = form.elements;
const { project, note, person } = form.dataset;
const drafts = new Drafts(person, note ? location.pathname : location.pathname + location.search);
const saver = new Saver(project, note, area.defaultValue, keep);
const path = () => form.dataset.path ?? [...folder.value.split("/").filter(Boolean), "Untitled.md"].join("/");
let isSaving = false;
let savesAgain = false;
let isLeaving = false;

function isUnsaved() {
  return area.value !== saver.base || Boolean(saver.pending) || (!note && title.value !== title.defaultValue);
}

function keep() {
  if (isLeaving) return true;
  const { base, pending } = saver;
  const draft = { text: area.value, base, pending, project, path: path(), title: title?.value, folder: folder?.value };
  const isKept = drafts.keep(isUnsaved() ? draft : null);
  discard.hidden = !isUnsaved() || isSaving;
  if (isSaving) tell("Saving…");
  else if (isUnsaved()) tell(isKept ? "Not saved yet. A draft is kept in this browser." : "Not saved yet, and this browser cannot keep a draft.");
  else if (state.textContent.startsWith("Not saved")) tell("");
  return isKept;
}

function tell(words) {
  if (state.textContent !== words) state.textContent = words;
}

function report(words, tone, ...choices) {
  problem.replaceChildren(notice(words, tone), ...(choices.length ? [element("div", { className: "row" }, ...choices)] : []));
}

function clear() {
  problem.replaceChildren();
  theirs.hidden = true;
}

async function save() {
  if (area.readOnly || isLeaving || !form.reportValidity()) return;
  savesAgain = isSaving;
  if (isSaving) return;
  isSaving = true;
  clear();
  let outcome = "";
  try {
    const reply = await saver.save(area.value.toWellFormed(), { title: title?.value, directory: folder?.value });
    if (!note) return openCreated(reply);
    outcome = await catchUp(reply);
  } catch (refusal) {
    savesAgain = false;
    await explain(refusal).catch((another) => report(reason(another), "bad"));
  }
  isSaving = false;
  tell(outcome);
  keep();
  if (savesAgain) save();
}

/** Shows what was merged in, unless more has been typed. Then the next save merges it again. */
async function catchUp({ file_path, warnings }) {
  const moved = file_path === path() ? [] : [`Meanwhile the note was moved to ${file_path}.`];
  form.dataset.path = file_path;
  if (moved.length || warnings.length) report([...moved, ...warnings].join(" "), "warn");
  const stored = await saver.read().catch(() => saver.base);
  if (stored === saver.base) return "Saved.";
  if (area.value === saver.base) swap(area, (saver.base = stored));
  return "Saved, and merged with someone else’s changes.";
}

function openCreated({ id, warnings }) {
  const editor = `/n/${id}/edit`;
  const handOver = () => area.value === saver.base || new Drafts(person, editor).keep({ text: area.value, base: saver.base, project, path: path() });
  area.readOnly = isLeaving = true;
  drafts.keep(null);
  if (!handOver()) return report("The note was made, but without what you typed since. Copy that, then open the note.", "warn", element("a", { href: editor }, "Open it"));
  leaveFor(area.value === saver.base ? `/n/${id}` : editor, "Created.", warnings);
}

async function explain(refusal) {
  const code = refusal.body?.error;
  if (code === "REVISION_CONFLICT") return showClash(await saver.read());
  if (code === "NOT_FOUND" && note) {
    const restore = () => saver.restore().then(save, (another) => report(reason(another), "bad"));
    return report("Meanwhile the note was deleted, or is no longer shared with you. Your text is still here.", "warn", button("Bring it back, and save", restore));
  }
  if (code === "OUTCOME_UNKNOWN") return report("The connection broke before the answer came. Save again: it will be applied only once.", "bad");
  if (refusal.status === 401) {
    return report("You have been signed out. Sign in, then save again here.", "bad", element("a", { className: "button", href: "/", target: "_blank" }, "Sign in, in a new tab"));
  }
  report(reason(refusal), "bad");
}

function showClash(text) {
  async function settle(winner, loser) {
    const typed = area.value;
    try {
      const both = await saver.settle(winner, loser);
      if (area.value !== typed) return;
      saver.base = text;
      retype(area, both);
      save();
    } catch (refusal) {
      toast(refusal.message, "bad");
    }
  }

  showTheirs(theirs, text, saver.base);
  report(
    "Someone else changed the same lines, so nothing was saved. Choose whose lines stay, or first combine them in your text. All other changes are kept.",
    "warn",
    button("Keep my lines", () => settle(area.value, text)),
    button("Keep their lines", () => settle(text, area.value)),
  );
}

function startFrom(text) {
  Object.assign(saver, { base: text, pending: null });
  clear();
  retype(area, text);
  keep();
}

async function resume() {
  const { key, isElsewhere } = await drafts.find();
  if (isElsewhere) report("Another tab has changes to this note that are not saved yet.", "warn");
  // On a slow connection, typing can begin before this script arrives.
  if (key && isUnsaved()) report("There is an earlier draft too. Save, then open this page again to see it.", "warn");
  const draft = key && !isUnsaved() && drafts.adopt(key);
  if (draft) {
    Object.assign(saver, { base: draft.base, pending: draft.pending });
    if (!note) [title.value, folder.value] = [draft.title, draft.folder];
    swap(area, draft.text);
    if (isUnsaved()) report("This is the draft that you had not saved.", "accent");
  }
  keep();
}

form.addEventListener("input", keep);
form.addEventListener("submit", (event) => (event.preventDefault(), save()));
discard.addEventListener("click", async () => {
  if (!confirm("Discard what you have not saved?")) return;
  if (!note) title.value = title.defaultValue;
  startFrom(note ? await saver.read().catch(() => saver.base) : "");
});
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== "s") return;
  event.preventDefault();
  save();
});
addEventListener("beforeunload", (event) => keep() || event.preventDefault());
document.addEventListener("visibilitychange", keep);
// Back may show this page as it was left, though its draft has been saved or changed since.
addEventListener("pageshow", ({ persisted }) => persisted && ((isLeaving = true), location.reload()));

showPreview(area, project, path);
completeLinks(area, project, path);
embedFiles(area, project, path, (words) => report(words, "bad"));
resume();
