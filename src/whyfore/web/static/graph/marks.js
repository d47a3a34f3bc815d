// How concepts and edges are drawn, and the key to that.

import { classes, html, svg } from "../dom.js";
import { edgeName, WAYS } from "../format.js";

const [FONT_SIZE, LARGEST_FONT, LINE_HEIGHT] = [13, 19, 1.12];
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;

/** The size at which a name fills its box, for when the graph is seen from afar. */
function fillingSize(lines, width, height) {
  const widest = Math.max(...lines.map((line) => ruler.measureText(line).width));
  return Math.min(LARGEST_FONT, (FONT_SIZE * (width - 4)) / widest, height / (lines.length * LINE_HEIGHT));
}

export function conceptMark({ name, x, y, width, height, lines, measured }, attributes) {
  const drop = (row) => `${0.34 + (row - (lines.length - 1) / 2) * LINE_HEIGHT}em`;
  const rows = lines.map((line, row) => svg("text", { x, y, dy: drop(row) }, line));
  const style = { "--filling": `${fillingSize(lines, width, height)}px` };
  const box = svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 7 });
  const about = { class: classes("concept", { unmeasured: !measured }), "aria-label": name, style, ...attributes };
  return svg("g", about, svg("title", {}, name), box, rows);
}

export function edgeMark(edge, attributes) {
  const { path, head, middle } = edge.route;
  const [way, sign] = WAYS[edge.direction];
  return svg(
    "g",
    { class: classes(`edge ${way}`, { dashed: edge.dashed }), "aria-label": edgeName(edge), ...attributes },
    svg("title", {}, edgeName(edge)),
    svg("path", { class: "halo", d: path }),
    svg("path", { class: "line", d: path, "stroke-width": edge.width }),
    svg("path", { class: "head", d: head }),
    svg("g", { transform: `translate(${middle})` }, badge(sign), edge.conflict && warning(16)),
  );
}

const badge = (sign) => svg("g", { class: "badge" }, svg("circle", { r: 7.5 }), svg("text", { y: 4 }, sign));

const warning = (x) =>
  svg("g", { class: "warning" }, svg("path", { d: `M${x},-8l8,14h-16z` }), svg("text", { x, y: 4.5 }, "!"));

/** An entry for each mark that the graph uses. */
export function key({ concepts, edges }) {
  const entry = (meaning, kind, ...marks) =>
    html("li", {}, svg("svg", { viewBox: "-17 -9 34 18", "aria-hidden": true }, svg("g", { class: kind }, marks)), meaning);
  const line = () => svg("path", { class: "line", d: "M-16,0H16", "stroke-width": 2 });
  const drawn = edges.filter((edge) => edge.route);
  const ways = [1, -1, 0].filter((way) => drawn.some((edge) => edge.direction === way)).map((way) => WAYS[way]);
  const box = svg("rect", { x: -14, y: -7, width: 28, height: 14, rx: 4 });
  return [
    ways.map(([way, sign]) => entry(way, `edge ${way}`, line(), badge(sign))),
    drawn.some((edge) => edge.dashed) && entry("words only", "edge unclear dashed", line()),
    drawn.some((edge) => edge.conflict) && entry("data disagree", "", warning(6)),
    concepts.some((concept) => !concept.measured) && entry("not measured", "concept unmeasured", box),
    drawn.some((edge) => edge.mean !== null) && html("li", {}, "thicker is stronger"),
  ];
}
