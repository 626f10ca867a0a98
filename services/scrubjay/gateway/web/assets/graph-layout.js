// A worker that lays a graph out, reports as it goes, and ends. It draws no random number and its steps do not
// depend on the clock, so the same graph always gets the same picture.

import { repel } from "./graph-repulsion.js";

const STEPS = 220;
const LAST_HEAT = 0.004;
const LINK_LENGTH = 45;
const GRAVITY = 0.05;
const MOMENTUM = 0.6;
const REPORT_MILLISECONDS = 30;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

function onSpiral(place) {
  const [radius, angle] = [18 * Math.sqrt(place + 0.5), place * GOLDEN_ANGLE];
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle), vx: 0, vy: 0, degree: 0 };
}

/** A link between two hubs pulls weakly, and the less linked end moves more. */
function pull(links, heat) {
  for (const { one, other } of links) {
    const dx = other.x + other.vx - one.x - one.vx;
    const dy = other.y + other.vy - one.y - one.vy;
    const length = Math.sqrt(dx * dx + dy * dy) || 1;
    const force = (((length - LINK_LENGTH) / length) * heat) / Math.min(one.degree, other.degree);
    const share = one.degree / (one.degree + other.degree);
    other.vx -= dx * force * share;
    other.vy -= dy * force * share;
    one.vx += dx * force * (1 - share);
    one.vy += dy * force * (1 - share);
  }
}

function move(points, heat) {
  for (const point of points) {
    // A note with no link to hold it would drift far out, and shrink the picture of the rest.
    const gravity = GRAVITY * heat * (point.degree ? 1 : 1.6);
    point.x += point.vx = (point.vx - point.x * gravity) * MOMENTUM;
    point.y += point.vy = (point.vy - point.y * gravity) * MOMENTUM;
  }
}

onmessage = ({ data: { count, pairs, isAnimated } }) => {
  const points = Array.from({ length: count }, (_, place) => onSpiral(place));
  const links = pairs.map(([one, other]) => ({ one: points[one], other: points[other] }));
  for (const { one, other } of links) {
    one.degree++;
    other.degree++;
  }
  const report = (isSettled) =>
    postMessage({ xs: Float32Array.from(points, ({ x }) => x), ys: Float32Array.from(points, ({ y }) => y), isSettled });
  let reportedAt = performance.now();
  for (let step = 0; step < STEPS; step++) {
    const heat = LAST_HEAT ** (step / STEPS);
    pull(links, heat);
    repel(points, heat);
    move(points, heat);
    if (isAnimated && performance.now() - reportedAt > REPORT_MILLISECONDS) {
      report(false);
      reportedAt = performance.now();
    }
  }
  report(true);
  close();
};
