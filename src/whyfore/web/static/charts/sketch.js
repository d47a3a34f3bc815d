// A pad on which a lever's path is drawn over its baseline, with the pointer or the arrow keys.

import { fill, svg } from "../dom.js";
import { chart, line, mark, Plot } from "./plot.js";

const KEY_PRESSES = 25; // from the bottom of the pad to its top

/** `start` has a value or null for each step, and `changed` is given each new path. */
export function sketchPad(series, times, start, changed) {
  const axis = series.axes.drawing;
  const path = times.map((_, step) => start[step] ?? null);
  const [least, most] = [Math.max(series.limits[0] ?? -Infinity, axis.low), Math.min(series.limits[1] ?? Infinity, axis.high)];
  const grain = Math.max(10 ** Math.floor(Math.log10((most - least) / 50)), series.whole ? 1 : 0);
  const ink = svg("g", { class: "sketch" });
  let [plot, active, last] = [null, 0, null];

  function put(step, value) {
    const rounded = Math.round(Math.min(Math.max(value, least), most) / grain) * grain;
    const [low, high] = series.limits;
    path[step] = Math.min(Math.max(Number(rounded.toPrecision(10)), low ?? -Infinity), high ?? Infinity);
  }

  function redraw() {
    const points = path.map((value, step) => [plot.x(step), plot.y(value ?? series.baseline.middle[step])]);
    const joined = points.slice(1).map((to, step) => (path[step] !== null && path[step + 1] !== null ? line([points[step], to]) : ""));
    const dots = points.map(([cx, cy], step) => svg("circle", { cx, cy, r: 4, class: path[step] === null ? "free" : null }));
    const [cx, cy] = points[active];
    fill(ink, mark("middle", joined.join("")), dots, svg("circle", { class: "active", cx, cy, r: 8 }));
    const value = path[active] ?? series.baseline.middle[active];
    Object.assign(pad, { ariaValueNow: value, ariaValueText: `${times[active].label}: ${path[active] ?? "as in the baseline"}` });
  }

  function trace(event) {
    const { left, top } = pad.getBoundingClientRect();
    const [step, value] = [Math.max(plot.stepAt(event.clientX - left), 0), plot.valueAt(event.clientY - top)];
    const [from, before] = last ?? [step, value];
    const passed = Math.abs(step - from); // a quick stroke skips steps
    for (let n = 1; n < passed; n++) put(from + n * Math.sign(step - from), before + ((value - before) * n) / passed);
    put(step, value);
    [last, active] = [[step, value], step];
    redraw();
    changed(path);
  }

  function onkeydown(event) {
    const [across, up] = [{ ArrowLeft: -1, ArrowRight: 1 }[event.key], { ArrowDown: -1, ArrowUp: 1 }[event.key]];
    if (across) active = Math.min(Math.max(active + across, 0), path.length - 1);
    else if (up) put(active, (path[active] ?? series.baseline.middle[active]) + up * Math.max((most - least) / KEY_PRESSES, grain));
    else if (["Delete", "Backspace"].includes(event.key)) path[active] = null;
    else return;
    event.preventDefault();
    redraw();
    if (!across) changed(path);
  }

  const attributes = {
    class: "pad",
    key: "pad",
    tabindex: 0,
    role: "slider",
    "aria-label": `Path of ${series.name}`,
    "aria-valuemin": least,
    "aria-valuemax": most,
    onkeydown,
    onpointerdown(event) {
      pad.setPointerCapture(event.pointerId);
      last = null;
      trace(event);
    },
    onpointermove: (event) => pad.hasPointerCapture(event.pointerId) && trace(event),
  };
  const pad = chart(attributes, (width, height) => {
    plot = new Plot(axis, times.length, width, height);
    redraw();
    const { q10, q90, middle } = series.baseline;
    const baseline = [plot.band("outer", q10, q90), mark("inferred", line(plot.points(middle)))];
    return [svg("svg", { class: "plot" }, plot.frame(), baseline, plot.record(series), ink)];
  });
  return pad;
}
