// Hands back the draft of a note that has since been deleted.

import { folderOf } from "./changes.js";
import { Drafts } from "./drafts.js";

const box = document.getElementById("stranded");
const drafts = new Drafts(box.dataset.person, location.pathname);
const { key } = await drafts.find();
const draft = key && drafts.adopt(key);

if (draft) {
  box.hidden = false;
  box.querySelector("textarea").textContent = draft.text;
  box.querySelector(".primary").onclick = () => {
    const names = { folder: folderOf(draft.path), title: draft.path.split("/").at(-1).replace(/\.[^.]+$/, "") };
    const address = `/p/${draft.project}/new?${new URLSearchParams(names)}`;
    new Drafts(box.dataset.person, address).keep({ base: "", text: draft.text, ...names });
    // The old draft stays, since the project may be out of reach too.
    location.assign(address);
  };
}
