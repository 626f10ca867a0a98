// Unsaved text, kept in the browser. Each page has a key of its own, so two tabs never overwrite each other.

import { newId } from "./changes.js";

export class Drafts {
  /** `address` is that of the editor which will find the draft. */
  constructor(person, address) {
    this.prefix = `scrubjay-draft ${JSON.stringify([person, address])} `;
    this.key = this.prefix + newId();
  }

  /** This tab's draft from before a reload, or else the latest. From now on it is this page's. */
  adopt() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      const found = new Map(keys.map((key) => [key, JSON.parse(localStorage.getItem(key))]));
      const own = sessionStorage.getItem(this.prefix);
      const key = found.has(own) ? own : keys.sort((a, b) => found.get(b).at - found.get(a).at)[0];
      if (!key) return null;
      // A tab that is still open writes its draft again when it is left.
      localStorage.removeItem(key);
      this.keep(found.get(key));
      return found.get(key);
    } catch {
      return null;
    }
  }

  /** Null removes the draft. Returns false if the browser's storage is full or switched off. */
  keep(draft) {
    try {
      if (draft) localStorage.setItem(this.key, JSON.stringify({ ...draft, at: Date.now() }));
      else localStorage.removeItem(this.key);
      sessionStorage.setItem(this.prefix, this.key);
      return true;
    } catch {
      return !draft;
    }
  }
}
