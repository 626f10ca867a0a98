// Moves and deletes a note or a folder.

import { folderOf, leaveFor, newId, reason, tellNews } from "./changes.js";
import { urgent } from "./notices.js";
import { call } from "./server.js";
import { offerUploads } from "./upload-dialog.js";

const ACTIONS = {
  async move({ project, path, note }, request_id, form) {
    const destination = form.elements.destination.value.trim();
    const reply = await call("move", { project, request_id, destination, ...(note ? { identifier: note } : { path }) });
    const count = reply.rewritten.length;
    const repaired = count ? ` Links were repaired in ${count} ${count === 1 ? "note" : "notes"}.` : "";
    const folder = destination.endsWith("/") ? destination + path.split("/").at(-1) : destination;
    leaveFor(note ? location.pathname : await nearest(project, folder), `Moved.${repaired}`, reply.warnings);
  },

  async delete({ project, path, note }, request_id) {
    const reply = await call("delete", { project, request_id, ...(note ? { identifier: note } : { path, recursive: true }) });
    leaveFor(await nearest(project, folderOf(path)), `Deleted ${path}. You can undo this in Activity.`, reply.warnings);
  },
};

/** The address of a folder or, since one goes with its last file, of the closest above it. */
async function nearest(project, path) {
  if (!path) return `/p/${project}`;
  return call("list", { project, path, page_size: 1 }).then(
    () => `/p/${project}/folder?${new URLSearchParams({ path })}`,
    () => nearest(project, folderOf(path)),
  );
}

for (const form of document.querySelectorAll("form[data-action]")) {
  // The same form sent again is the same request, which is applied once.
  let requestId = newId();
  form.addEventListener("input", () => (requestId = newId()));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.querySelector("[role=alert]")?.remove();
    form.ariaBusy = "true";
    try {
      await ACTIONS[form.dataset.action](form.dataset, requestId, form);
    } catch (refusal) {
      form.lastElementChild.before(urgent(reason(refusal)));
    }
    form.ariaBusy = null;
  });
}

document.querySelectorAll("dialog#upload").forEach(offerUploads);
tellNews();
