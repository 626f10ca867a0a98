// Unsaved text, kept in the browser. Each page has a key of its own, so two tabs never overwrite each other.

import { newId } from "./changes.js";

export class Drafts {
  /** `address` is that of the editor which will find the draft. */
  constructor(person, address) {
    this.prefix = `scrubjay-draft ${JSON.stringify([person, address])} `;
    this.key = this.prefix + newId();
  }

  /**
   * The key of this tab's draft from before a reload, or else of the latest that no open tab has:
   * lines that two tabs go on with would be merged into two copies. Over plain HTTP, there are no locks to tell by.
   */
  async find() {
    try {
      const own = sessionStorage.getItem(this.prefix);
      navigator.locks?.request(this.key, () => new Promise(() => {}));
      const held = (await navigator.locks?.query())?.held.map(({ name }) => name) ?? [];
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix) && key !== this.key);
      if (keys.includes(own)) return { key: own };
      const at = (key) => JSON.parse(localStorage.getItem(key)).at;
      const [key] = keys.filter((each) => !held.includes(each)).sort((a, b) => at(b) - at(a));
      return { key, isElsewhere: keys.some((each) => held.includes(each)) };
    } catch {
      return {};
    }
  }

  /** From now on, that draft is this page's. */
  adopt(key) {
    const draft = JSON.parse(localStorage.getItem(key));
    localStorage.removeItem(key);
    this.keep(draft);
    return draft;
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
