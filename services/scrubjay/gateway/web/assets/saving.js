// One note on its way to the server. `base` is the text that the typing started from: the server merges from there.

import { newId } from "./changes.js";
import { call, send } from "./server.js";

// After any other refusal, an earlier try of the same request may still have landed.
const FINAL = ["REVISION_CONFLICT", "LOCKED", "INVALID_ARGUMENT", "OUTSIDE_PROJECT", "TOO_LARGE", "NOT_FOUND", "ALREADY_EXISTS", "AMBIGUOUS"];

export class Saver {
  /** A request whose outcome is not known. It goes into the draft, and is repeated before any other. */
  pending = null;

  constructor(project, note, base, onChange) {
    Object.assign(this, { project, note, base, onChange });
  }

  /** `names` are a new note's title and directory. Resolves to the server's last reply. */
  async save(content, names) {
    const earlier = this.pending && (await this.#send());
    if (earlier && (content === this.base || earlier.action === "created")) return earlier;
    this.pending = { request_id: newId(), content, ...(this.note ? { identifier: this.note, base: this.base } : names) };
    this.onChange();
    return this.#send();
  }

  /** The stored text, as a textarea would hold it. */
  async read() {
    const { content } = await call("read", { project: this.project, identifier: this.note });
    return content.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n").replaceAll("\0", "\ufffd");
  }

  /** Both texts' changes to the base, with the winner's where they clash. */
  async settle(winner, loser) {
    const body = new URLSearchParams({ base: this.base, winner, loser });
    return (await send(`/p/${this.project}/settle`, { method: "POST", body })).json();
  }

  restore() {
    return call("history", { project: this.project, identifier: this.note, command: "restore" });
  }

  async #send() {
    try {
      const reply = await call(this.note ? "rewrite" : "write", { project: this.project, ...this.pending });
      this.base = this.pending.content;
      this.pending = null;
      return reply;
    } catch (refusal) {
      if (FINAL.includes(refusal.body?.error)) this.pending = null;
      throw refusal;
    } finally {
      this.onChange();
    }
  }
}
