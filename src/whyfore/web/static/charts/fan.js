// A fan chart: the record, the baseline, and scenarios over it or as differences from it.

import { classes, fill, html, svg } from "../dom.js";
import { number, signed } from "../format.js";
import { chart, mark, Plot } from "./plot.js";

export const BASELINE = { name: "Baseline", colour: "var(--baseline)" };

/** The lines of one series' chart. `scenarios` gives the name and colour of each in the answer. */
export function runsOf(series, scenarios, measure) {
  const moved = scenarios.flatMap((one, place) => (series.scenarios[place] ? [{ ...one, bands: series.scenarios[place][measure] }] : []));
  return measure === "level" ? [{ ...BASELINE, bands: series.baseline }, ...moved] : moved;
}

/** A run's middle and its 80% range at one step. */
export function reading(series, { bands }, step, measure) {
  const [low, middle, high] = [bands.q10[step], bands.middle[step], bands.q90[step]];
  const { low: bottom, high: top } = series.axes[measure];
  const spread = Math.min(high - low || Infinity, top - bottom);
  const [write, whole] = [measure === "level" ? number : signed, series.whole && Math.max(spread, 10)];
  const ends = new Set([low, high].map((end) => write(end, whole || spread)));
  return [write(middle, series.stepped ? 0.1 : whole || spread), `(${[...ends].join(" to ")})`];
}

/** For an ordered scale, a cell for each level and step, as dark as it is likely. Runs share a level's height. */
function cells(plot, chances, place, count) {
  const height = Math.min(0.8 * (plot.y(0) - plot.y(1)), (plot.bottom - plot.top) / 3) / count;
  return Object.entries(chances).map(([level, own]) =>
    own.map((opacity, step) => {
      const y = plot.y(Number(level)) + (place - count / 2) * height;
      const box = { x: plot.x(step - 0.5), y, width: plot.stepWidth, height };
      const inView = level > plot.axis.low && level < plot.axis.high;
      return inView && opacity >= 0.01 && svg("rect", { class: "cell", ...box, opacity: 0.65 * opacity });
    }),
  );
}

function layers(plot, runs) {
  const inked = ({ colour }, ...marks) => svg("g", { style: { "--ink": colour } }, marks);
  const ranges = runs.map((run, place) => {
    const { q10, q25, q75, q90, chances } = run.bands;
    if (Object.keys(chances).length) return inked(run, cells(plot, chances, place, runs.length));
    return inked(run, plot.band("outer", q10, q90), runs.length === 1 && plot.band("inner", q25, q75));
  });
  // The baseline is dotted and on top, so that it shows where a scenario follows it.
  const middles = runs.toReversed().map((run) => {
    const kind = classes("middle", { compared: run.colour === BASELINE.colour && runs.length > 1 });
    return inked(run, svg("polyline", { class: kind, points: plot.points(run.bands.middle) }));
  });
  return [ranges, middles];
}

export function fanChart(series, runs, measure, times, attributes) {
  return chart({ role: "img", "aria-label": series.title, ...attributes }, (width, height) => {
    const plot = new Plot(series.axes[measure], times.length, width, height);
    const [cursor, tip] = [svg("path", { class: "cursor" }), html("div", { class: "tip", hidden: true })];
    function point(step) {
      tip.hidden = step < 0 || !runs.length;
      cursor.setAttribute("d", tip.hidden ? "" : `M${plot.x(step)},${plot.top}V${plot.bottom}`);
      if (tip.hidden) return;
      const rows = runs.map((run) => {
        const [middle, range] = reading(series, run, step, measure);
        return html("p", { class: "swatched", style: { "--ink": run.colour } }, html("b", {}, middle), html("small", {}, range));
      });
      fill(tip, html("p", {}, times[step].label), rows);
      tip.style.left = `${plot.x(step) > tip.offsetWidth + 12 ? plot.x(step) - tip.offsetWidth - 10 : plot.x(step) + 10}px`;
    }
    const hasZero = (measure === "difference" || series.kind === "unmeasured") && plot.axis.low < 0 && plot.axis.high > 0;
    const picture = svg(
      "svg",
      {
        class: classes("plot", { several: runs.length > 2 }),
        onpointermove: (event) => point(plot.stepAt(event.clientX - picture.getBoundingClientRect().left)),
        onpointerleave: () => point(-1),
      },
      plot.frame(),
      hasZero && mark("zero", `M${plot.left},${plot.y(0)}H${plot.right}`),
      layers(plot, runs),
      measure === "level" && plot.record(series),
      cursor,
    );
    return [picture, tip];
  });
}
