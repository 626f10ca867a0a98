// Follows a project's change feed while the tab is seen. A browser has only six connections to a server.

const FIRST_WAIT = 1000;
const LONGEST_WAIT = 30000;

/** `onChange` is also called on each connection, for whatever was missed. `onState` is told if it is live. */
export function follow(project, onChange, onState) {
  let source, timer;
  let wait = FIRST_WAIT;

  function connect() {
    clearTimeout(timer);
    source?.close();
    if (document.hidden) return;
    source = new EventSource(`/api/v1/feed?project=${project}`);
    source.addEventListener("change", onChange);
    source.addEventListener("ready", () => {
      wait = FIRST_WAIT;
      onState(true);
      onChange();
    });
    // By itself, a browser gives up for good on an answer such as 503.
    source.addEventListener("error", () => {
      source.close();
      onState(false);
      timer = setTimeout(connect, wait);
      wait = Math.min(2 * wait, LONGEST_WAIT);
    });
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  connect();
}
