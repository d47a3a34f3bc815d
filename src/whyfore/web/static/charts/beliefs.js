// An edge's strength by the words, by the data and by both, and the same across regions.

import { svg } from "../dom.js";
import { signed } from "../format.js";
import { chart, line, mark } from "./plot.js";

const ROWS = { words: ["Words", "the prior"], data: ["Data", "on their own"], result: ["Result", "the posterior"] };
const [LEFT, RIGHT, ROW, AXIS] = [108, 172, 54, 38];

function scale(reach, width) {
  const inner = Math.max(width - LEFT - RIGHT, 60);
  return (value) => LEFT + (inner * (Math.min(Math.max(value / reach, -1), 1) + 1)) / 2;
}

const interval = (x, y, [low, mean, high], width) => [
  mark("range", `M${x(low)},${y}H${x(high)}`),
  svg("circle", { cx: x(mean), cy: y, r: 4 }),
  svg("text", { class: "y value", x: width - 114, y: y + 1 }, signed(mean, 0.1)),
  svg("text", { class: "y", x: width - 2, y: y + 1 }, `${signed(low, 0.1)} to ${signed(high, 0.1)}`),
];

export function beliefsChart(beliefs) {
  const { reach, ticks, result } = beliefs;
  const label = `Strength ${signed(result.range[1], 0.1)}, against ${signed(beliefs.words.range[1], 0.1)} by the words alone`;
  return chart({ role: "img", "aria-label": label, style: { height: `${3 * ROW + AXIS}px` } }, (width) => {
    const [x, bottom] = [scale(reach, width), 3 * ROW];
    const rows = Object.entries(ROWS).map(([name, [title, note]], row) => {
      const [belief, y] = [beliefs[name], (row + 1) * ROW - 8];
      const masses = belief?.masses ?? [];
      const peak = Math.max(...masses) || 1;
      const outline = masses.map((mass, bin) => [x(reach * ((2 * bin + 1) / masses.length - 1)), y - ((ROW - 16) * mass) / peak]);
      return svg(
        "g",
        { class: `belief ${name}` },
        svg("text", { class: "name value", x: 0, y: y - 13 }, title),
        svg("text", { class: "name", x: 0, y: y + 1 }, note),
        mark("grid", `M${x(-reach)},${y}H${x(reach)}`),
        outline.length > 0 && mark("density", `${line([[x(-reach), y], ...outline, [x(reach), y]])}Z`),
        belief ? interval(x, y, belief.range, width) : svg("text", { class: "y", x: width - 2, y: y + 1 }, "say nothing of it"),
      );
    });
    const labels = [
      ticks.map(([at, text]) => svg("text", { x: x(reach * (at / 500 - 1)), y: bottom + 14 }, text)),
      svg("text", { class: "y", x: x(0) - 14, y: bottom + 31 }, "← lowers"),
      svg("text", { class: "name", x: x(0) + 14, y: bottom + 31 }, "raises →"),
      svg("text", { class: "y", x: width - 114, y: 12 }, "mean"),
      svg("text", { class: "y", x: width - 2, y: 12 }, "90% range"),
    ];
    return [svg("svg", { class: "plot" }, rows, mark("zero", `M${x(0)},4V${bottom}`), labels)];
  });
}

export function regionsChart(regions, reach, current) {
  const height = 22 * regions.length + 6;
  return chart({ role: "img", "aria-label": "Strength in each region", style: { height: `${height}px` } }, (width) => {
    const x = scale(Math.max(reach, ...regions.flatMap(({ range }) => range.map(Math.abs))), width);
    const rows = regions.map(({ region, range }, row) => {
      const [y, name] = [22 * row + 14, region.length > 17 ? `${region.slice(0, 16)}…` : region];
      const label = svg("text", { class: "name", x: 0, y: y + 2 }, svg("title", {}, region), name);
      return svg("g", { class: `belief ${region === current ? "result" : "words"}` }, label, interval(x, y, range, width));
    });
    return [svg("svg", { class: "plot" }, mark("zero", `M${x(0)},0V${height}`), rows)];
  });
}
