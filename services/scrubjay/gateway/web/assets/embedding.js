// Uploads a file that is pasted or dropped into the editor, and embeds it at the caret.

import { folderOf } from "./changes.js";
import { toast } from "./notices.js";
import { type } from "./typing.js";
import { place, upload } from "./uploading.js";

/** With the checksum in it, a name never means another file, wherever that lies. */
function nameFor(file, checksum) {
  const plain = file.name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-").replace(/^\.+|\.+$/g, "");
  return plain.replace(/(\.[^.]+)?$/, `-${checksum.slice(0, 12)}$1`);
}

export function embedFiles(area, project, path, onRefusal) {
  async function embed(event, { files }) {
    if (!files.length) return;
    event.preventDefault();
    for (const file of area.readOnly ? [] : [...files]) {
      try {
        const checksum = await upload(project, file, (done) => toast(`Uploading ${file.name}: ${Math.round(done * 100)}%`));
        const name = nameFor(file, checksum);
        await place(project, `${folderOf(path())}/attachments/${name}`, checksum);
        // It replaces no selection, which may have been made during the upload.
        type(area, `![[${name}]]`, area.selectionEnd);
      } catch (refusal) {
        onRefusal(`${file.name} was not uploaded. ${refusal.message}`);
      }
    }
  }

  area.addEventListener("paste", (event) => {
    // An office program puts a picture of the copied text beside the text.
    const isText = ["text/html", "text/plain"].every((kind) => event.clipboardData.getData(kind));
    if (!isText) embed(event, event.clipboardData);
  });
  area.addEventListener("drop", (event) => embed(event, event.dataTransfer));
}
