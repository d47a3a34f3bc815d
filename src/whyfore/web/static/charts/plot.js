// The frame that the time charts share: scales, grid, labels, and the record.

import { html, svg } from "../dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [44, 8, 8, 22];

export const line = (points) => (points.length ? `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ")}` : "");

export const mark = (kind, d) => d && svg("path", { class: kind, d });

/** An element that draws itself at its own width, with text at its true size. */
customElements.define(
  "wf-chart",
  class extends HTMLElement {
    #observer = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width) this.replaceChildren(...this.draw(contentRect.width, contentRect.height));
    });
    connectedCallback() {
      this.#observer.observe(this);
    }
    disconnectedCallback() {
      this.#observer.disconnect();
    }
  },
);

export const chart = (attributes, draw) => Object.assign(html("wf-chart", attributes), { draw });

/** `axis` is one of a series' `axes`, and `count` the number of steps ahead. */
export class Plot {
  constructor(axis, count, width, height) {
    Object.assign(this, { axis, count, width, height, left: LEFT, right: width - RIGHT, top: TOP, bottom: height - BOTTOM });
    this.stepWidth = (this.right - this.left) / (count - axis.first);
  }

  x = (step) => this.left + (step - this.axis.first + 0.5) * this.stepWidth;
  y = (value) => this.bottom - ((value - this.axis.low) / (this.axis.high - this.axis.low)) * (this.bottom - this.top);
  stepAt = (x) => Math.min(Math.floor((x - this.left) / this.stepWidth) + this.axis.first, this.count - 1);
  valueAt = (y) => this.axis.low + ((this.bottom - y) / (this.bottom - this.top)) * (this.axis.high - this.axis.low);

  /** A forecast of one step is drawn as a short bar. */
  points(values) {
    const steps = values.length > 1 ? values.map((value, step) => [step, value]) : [[-0.3, values[0]], [0.3, values[0]]];
    return steps.map(([step, value]) => [this.x(step), this.y(value)]);
  }

  band = (kind, lows, highs) => mark(kind, `${line([...this.points(lows), ...this.points(highs).reverse()])}Z`);

  frame() {
    const { axis, left, right, top, bottom } = this;
    const ticks = axis.ticks.map(([at, label]) => [Math.round(bottom - (at / 1000) * (bottom - top)) + 0.5, label]);
    const within = (x, label) => Math.min(x, this.width - 3.2 * label.length);
    return [
      axis.first < 0 && mark("ahead", `M${this.x(-0.5)},${top}H${right}V${bottom}H${this.x(-0.5)}Z`),
      mark("grid", ticks.map(([y]) => `M${left},${y}H${right}`).join("")),
      mark("axis", `M${left},${bottom + 0.5}H${right}${axis.times.map(([step]) => `M${this.x(step)},${bottom}v4`).join("")}`),
      ticks.map(([y, label]) => svg("text", { class: "y", x: left - 6, y: y + 3.5 }, label)),
      axis.times.map(([step, label]) => svg("text", { x: within(this.x(step), label), y: bottom + 17 }, label)),
    ];
  }

  /** Lines through neighbouring steps and dots for the rest, so that no gap is drawn over. */
  record({ past, kind }) {
    const runs = [];
    past.steps.forEach((step, place) => {
      if (step < this.axis.first) return;
      if (!runs.length || step - past.steps[place - 1] > 1) runs.push([]);
      runs.at(-1).push([this.x(step), this.y(past.values[place])]);
    });
    const joined = runs.filter((run) => run.length > 1).map(line);
    const dots = runs.filter((run) => run.length === 1).map((run) => `${line(run)}h0`);
    return [mark(kind === "unmeasured" ? "inferred" : "past", joined.join("")), mark("seen", dots.join(""))];
  }
}
