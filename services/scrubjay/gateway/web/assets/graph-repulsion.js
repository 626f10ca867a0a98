// Every note pushes every other away. A far group pushes as one (Barnes and Hut), so a step costs n log n.

const PUSH = 60;
// A hub pushes harder, which gives it and its name room.
const MASS_OF_A_LINK = 0.2;
// A square counts as one body once it is this many times its own width away, squared.
const FAR = 1.1;
const SMALLEST = 0.01;

/** A quadtree as a list, each square before its quarters. `next` is the first square that is not inside it. */
function squaresOf(points) {
  const squares = [];
  function add(inside, left, top, width) {
    let [x, y, mass] = [0, 0, 0];
    for (const point of inside) {
      x += point.x;
      y += point.y;
      mass += 1 + point.degree * MASS_OF_A_LINK;
    }
    const square = { x: x / inside.length, y: y / inside.length, mass, width, next: 0 };
    squares.push(square);
    if (inside.length === 1 || width < SMALLEST) square.width = 0;
    else {
      const [half, quarters] = [width / 2, [[], [], [], []]];
      for (const point of inside) quarters[(point.x > left + half ? 1 : 0) + (point.y > top + half ? 2 : 0)].push(point);
      quarters.forEach((each, at) => each.length && add(each, left + (at & 1) * half, top + (at >> 1) * half, half));
    }
    square.next = squares.length;
  }
  const reach = points.reduce((most, { x, y }) => Math.max(most, Math.abs(x), Math.abs(y)), 1);
  add(points, -reach, -reach, 2 * reach);
  return squares;
}

export function repel(points, heat) {
  const squares = squaresOf(points);
  for (const point of points) {
    for (let at = 0; at < squares.length; ) {
      const square = squares[at];
      const dx = point.x - square.x;
      const dy = point.y - square.y;
      const squared = dx * dx + dy * dy;
      if (squared < FAR * square.width * square.width) {
        at++;
        continue;
      }
      const push = (PUSH * heat * square.mass) / Math.max(squared, 25);
      point.vx += dx * push;
      point.vy += dy * push;
      at = square.next;
    }
  }
}
