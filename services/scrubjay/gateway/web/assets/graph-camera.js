// Which part of the graph is in sight. It keeps the whole in sight until the person moves it.

const CLOSEST = 8;
const CLOSEST_FIT = 2.6;
const MARGIN = 36;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  fitted = 1;
  width = 1;
  height = 1;
  isFitting = true;

  fit(notes) {
    const [xs, ys] = [notes.map(({ x }) => x), notes.map(({ y }) => y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const room = (length) => Math.max(length - 2 * MARGIN, 1);
    this.fitted = Math.min(room(this.width) / (right - left), room(this.height) / (bottom - top), CLOSEST_FIT);
    Object.assign(this, { x: (left + right) / 2, y: (top + bottom) / 2, scale: this.fitted });
  }

  /** Where a note is on the canvas, and how large. Dots grow more slowly than distances, so zooming parts them. */
  place(note) {
    note.left = (note.x - this.x) * this.scale + this.width / 2;
    note.top = (note.y - this.y) * this.scale + this.height / 2;
    note.size = Math.max(note.radius * Math.min(this.scale ** 0.6, this.scale ** 0.35), 1.2);
  }

  shows({ left, top, size }) {
    return left > -size && top > -size && left < this.width + size && top < this.height + size;
  }

  pan(right, down) {
    this.x -= right / this.scale;
    this.y -= down / this.scale;
    this.isFitting = false;
  }

  /** The point of the canvas that is given stays where it is. */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const [right, down] = [left - this.width / 2, top - this.height / 2];
    this.pan(-right, -down);
    this.scale = Math.min(Math.max(this.scale * factor, this.fitted / 3), CLOSEST);
    this.pan(right, down);
  }

  goTo({ x, y }) {
    Object.assign(this, { x, y, scale: Math.max(this.scale, 0.9), isFitting: false });
  }
}
