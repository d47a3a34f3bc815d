// Pan and zoom.

const [LEAST, MOST, MOST_WHEN_FITTED, LEGIBLE] = [0.05, 3, 1.3, 0.85];
const MARGIN = 16;
const DRAG_PIXELS = 4;

export class Viewport {
  #frame;
  #scene;
  #size = { width: 1, height: 1 };
  #at = { x: 0, y: 0, scale: 1 };
  #fitted = true;

  constructor(frame, scene) {
    [this.#frame, this.#scene] = [frame, scene];
    new ResizeObserver(() => this.#fitted && this.fit()).observe(frame.parentElement);
    frame.addEventListener("pointerdown", (event) => event.button === 0 && this.#drag(event));
    const wheel = (event) => {
      event.preventDefault();
      const { left, top } = frame.getBoundingClientRect();
      const pace = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
      this.zoom(Math.exp(-event.deltaY * pace), event.clientX - left, event.clientY - top);
    };
    frame.addEventListener("wheel", wheel, { passive: false });
  }

  /** The scene has a new size. A view that the user chose stays, unless `refit`. */
  resize(size, refit) {
    this.#size = size;
    if (refit || this.#fitted) this.fit();
  }

  fit() {
    const [{ width, height }, size] = [this.#frame.getBoundingClientRect(), this.#size];
    const room = Math.min((width - 2 * MARGIN) / size.width, (height - 2 * MARGIN) / size.height);
    const scale = Math.max(Math.min(room, MOST_WHEN_FITTED), LEAST);
    this.#move((width - size.width * scale) / 2, (height - size.height * scale) / 2, scale);
    this.#fitted = true;
  }

  zoom(factor, aroundX = this.#frame.clientWidth / 2, aroundY = this.#frame.clientHeight / 2) {
    const { x, y, scale } = this.#at;
    const ratio = Math.min(Math.max(scale * factor, LEAST), MOST) / scale;
    this.#move(aroundX - (aroundX - x) * ratio, aroundY - (aroundY - y) * ratio, scale * ratio);
  }

  pan(across, down) {
    this.#move(this.#at.x + across, this.#at.y + down, this.#at.scale);
  }

  /** Bring a point of the scene into view, at a size that can be read. */
  reveal(pointX, pointY) {
    const [{ width, height }, { x, y, scale }] = [this.#frame.getBoundingClientRect(), this.#at];
    const within = (at, size) => at > 3 * MARGIN && at < size - 3 * MARGIN;
    const inView = this.#fitted || (within(x + pointX * scale, width) && within(y + pointY * scale, height));
    if (inView && scale > 0.8 * LEGIBLE) return;
    const larger = Math.max(scale, LEGIBLE);
    this.#move(width / 2 - pointX * larger, height / 2 - pointY * larger, larger);
  }

  #move(x, y, scale) {
    [this.#at, this.#fitted] = [{ x, y, scale }, false];
    this.#scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    this.#scene.classList.toggle("far", scale < LEGIBLE);
  }

  #drag(start) {
    const [frame, from, ended] = [this.#frame, this.#at, new AbortController()];
    let dragged = false;
    const move = (event) => {
      const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      dragged ||= Math.hypot(across, down) > DRAG_PIXELS;
      if (!dragged) return;
      frame.setPointerCapture(event.pointerId);
      this.#move(from.x + across, from.y + down, from.scale);
    };
    const end = () => setTimeout(() => ended.abort()); // after the click that follows
    const { signal } = ended;
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", end, { signal });
    addEventListener("click", (event) => dragged && event.stopPropagation(), { signal, capture: true });
  }
}
