// Shows each <time> as "3 hours ago", with the reader's own clock time as its title.

const STEPS = [["day", 86400], ["hour", 3600], ["minute", 60]];
const FAR = 14 * 86400;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

function words(date) {
  const seconds = (date - Date.now()) / 1000;
  if (Math.abs(seconds) > FAR) return date.toLocaleDateString(undefined, { dateStyle: "medium" });
  const step = STEPS.find(([, size]) => Math.abs(seconds) >= size);
  return step ? relative.format(Math.trunc(seconds / step[1]), step[0]) : "just now";
}

export function showTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    const date = new Date(time.dateTime);
    time.textContent = words(date);
    time.title = date.toLocaleString();
  }
}
