// The activity page. The feed only says that something changed; the server renders what.

import "./diffs.js";
import { follow } from "./feed.js";
import { toast, urgent } from "./notices.js";
import { fill, send } from "./server.js";
import { showTimes } from "./times.js";

const PAUSE = 700;
const commits = document.getElementById("commits");
const live = document.getElementById("live");
let isRefreshing = false;
let isStale = false;

/** However many changes an import makes, one request is under way at a time, with a pause after it. */
async function refresh() {
  isStale = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isStale && !document.hidden) {
    isStale = false;
    const [fresh, asked] = [document.createElement("div"), location.search];
    try {
      await fill(fresh, `${location.pathname}/commits${asked}`);
      if (asked === location.search) takeIn(fresh);
    } catch (refusal) {
      isStale ||= ["UNAVAILABLE", "RATE_LIMITED"].includes(refusal.body?.error);
    }
    await new Promise((resume) => setTimeout(resume, PAUSE));
  }
  isRefreshing = false;
}

/** A commit that is already shown keeps its element, and with it the focus and its open diffs. */
function takeIn(fresh) {
  const list = commits.querySelector("ol");
  const wanted = [...fresh.querySelector("ol").children];
  const ids = new Set(wanted.map((commit) => commit.id));
  for (const shown of [...list.children]) {
    if (!ids.has(shown.id) && !shown.querySelector("[open], :focus")) shown.remove();
  }
  let above;
  for (const commit of wanted) {
    const shown = document.getElementById(commit.id);
    if (shown) updateFiles(shown, commit);
    else if (above) above.after(commit);
    else list.prepend(commit);
    above = shown ?? commit;
  }
  const [ending, next] = [commits, fresh].map((each) => each.querySelector("#ending"));
  if (!ending.isEqualNode(next)) ending.replaceWith(next);
  showTimes();
}

function updateFiles(shown, commit) {
  const rows = commit.querySelectorAll("[data-state]");
  shown.querySelectorAll("[data-state]").forEach((row, index) => {
    if (rows[index] && row.dataset.state !== rows[index].dataset.state) row.replaceWith(rows[index]);
  });
}

/** A browser does not say why a feed was refused. */
function tellIfSignedOut() {
  send(`${location.pathname}/commits`).catch(({ status }) => {
    if (status === 401 && live.matches(".warn")) live.textContent = "Signed out. Reload to sign in.";
  });
}

async function goBack(form, button) {
  const commit = form.closest("li");
  commit.querySelector(":scope > [role=alert]")?.remove();
  form.ariaBusy = "true";
  const body = new URLSearchParams(new FormData(form, button));
  const { message, tone } = await send(form.getAttribute("action"), { method: "POST", body })
    .then((response) => response.json())
    .catch((refusal) => ({ message: refusal.message, tone: "bad" }));
  form.ariaBusy = null;
  if (tone === "good") toast(message);
  else commit.append(urgent(message, tone));
  refresh();
}

document.addEventListener("submit", (event) => {
  // Already prevented, if the person did not confirm it.
  if (event.defaultPrevented || !commits.contains(event.target)) return;
  event.preventDefault();
  if (!event.target.ariaBusy) goBack(event.target, event.submitter);
});

document.getElementById("who").addEventListener("change", ({ target }) => {
  const address = location.pathname + (target.value && `?${new URLSearchParams({ who: target.value })}`);
  if (!live) return location.assign(address);
  history.replaceState(null, "", address);
  for (const open of commits.querySelectorAll("[open]")) open.open = false;
  refresh();
});

if (live) {
  follow(live.dataset.project, refresh, (isLive) => {
    live.textContent = isLive ? "Live" : "Reconnecting…";
    live.className = `chip ${isLive ? "good" : "warn"}`;
    if (!isLive) tellIfSignedOut();
  });
}
