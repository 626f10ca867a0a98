// Uploads files to a folder, one after another. A name that is taken waits for the person's choice.

import { reason } from "./changes.js";
import { button, element } from "./elements.js";
import { call } from "./server.js";
import { isLocked, place, upload } from "./uploading.js";

export function offerUploads(dialog) {
  const { project, path: folder } = dialog.dataset;
  let queue = Promise.resolve();
  let running = 0;
  let hasChanged = false;

  function showChanges() {
    if (hasChanged && !running && !dialog.open) location.reload();
  }

  function add(file) {
    const progress = element("progress", { value: 0, ariaLabel: file.name });
    const state = element("div");
    const pathOf = (name) => (folder ? `${folder}/${name}` : name);
    let checksum;

    function say(tone, ...said) {
      state.className = `row small ${tone}`;
      state.replaceChildren(...said);
    }

    function attempt(step) {
      running++;
      say("", "Uploading…");
      queue = queue
        .then(step)
        .catch((refusal) => say("bad", reason(refusal), refusal.body?.error === "TOO_LARGE" ? "" : button("Try again", () => attempt(send))))
        .finally(() => (running--, showChanges()));
    }

    async function store(name, replaced) {
      await place(project, pathOf(name), checksum, replaced);
      hasChanged = true;
      say("good", replaced ? "Replaced. The old one is in its history." : name === file.name ? "Uploaded." : `Uploaded as ${name}.`);
    }

    async function send() {
      checksum = await upload(project, file, (done) => (progress.value = done));
      try {
        await store(file.name);
      } catch (refusal) {
        if (refusal.body?.error !== "ALREADY_EXISTS") throw refusal;
        const there = await call("read", { project, identifier: `/${pathOf(file.name)}`, include_content: false }).catch(() => null);
        const hasLock = there && (await isLocked(project, there.id));
        const replace = () => (!hasLock || confirm(`${file.name} is locked against changes. Replace it anyway?`)) && attempt(() => store(file.name, there.checksum));
        const otherName = file.name.replace(/(\.[^.]+)?$/, ` ${checksum.slice(0, 6)}$1`);
        const keepBoth = button("Keep both", () => attempt(() => store(otherName)));
        if (hasLock) say("warn", "A locked note has that name.", keepBoth, button("Override the lock", replace));
        else say("warn", "That name is taken.", keepBoth, there ? button("Replace", replace) : "");
      }
    }

    dialog.querySelector("ul").append(element("li", {}, element("bdi", {}, file.name), progress, state));
    attempt(send);
  }

  dialog.addEventListener("change", ({ target }) => {
    [...target.files].forEach(add);
    target.value = "";
  });
  dialog.addEventListener("close", showChanges);
  addEventListener("beforeunload", (event) => running && event.preventDefault());
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    if (!dialog.open) dialog.showModal();
    [...event.dataTransfer.files].forEach(add);
  });
}
