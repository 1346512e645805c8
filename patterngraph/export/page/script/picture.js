// A diagram as a picture, laid out when it is shown.
import { layout } from "./dagre.js";
import { el, shape } from "./dom.js";
import { log } from "./log.js";
import { hueOf } from "./words.js";

/**
 * @typedef {{ activities: number[], note?: string, link?: string, kind?: string }} Box
 * @typedef {{ from: number, to: number, note?: string, kind?: string }} Arrow
 */

const LINE = 17; // pixels
const WRAP = 24; // characters
const SMALLEST = 0.86; // of its size. A picture that would be smaller scrolls instead.
const ruler = /** @type {CanvasRenderingContext2D} */ (el("canvas").getContext("2d"));
const FAMILY = getComputedStyle(document.body).fontFamily;

/** @param {string} text @param {number} size */
function widthOf(text, size) {
  ruler.font = `${size}px ${FAMILY}`;
  return ruler.measureText(text).width;
}

/** @param {string} name */
const wrapped = (name) => name.match(new RegExp(`\\S.{0,${WRAP - 1}}(?=\\s|$)|\\S{1,${WRAP}}`, "gu")) ?? [name];

/** @param {Box[]} boxes @param {Arrow[]} arrows */
export function picture(boxes, arrows) {
  const texts = boxes.map((box) => box.activities.flatMap((each) => wrapped(log.activities[each])));
  /** @type {import("./dagre.js").Node[]} */
  const nodes = boxes.map(({ note = "" }, at) => ({
    v: `${at}`,
    width: Math.max(widthOf(note, 12), ...texts[at].map((line) => widthOf(line, 14))) + 20,
    height: LINE * (texts[at].length + Number(note !== "")) + 12,
  }));
  /** @type {import("./dagre.js").Edge[]} */
  const edges = arrows.map(({ from, to, note = "" }) => ({
    ...{ v: `${from}`, w: `${to}`, minlen: 1, weight: 1, labelpos: "r", labeloffset: 6 },
    ...{ width: note ? 1.1 * widthOf(note, 12) : 0, height: note ? 12 : 0 },
  }));
  layout(nodes, edges, { nodesep: 14, edgesep: 12, ranksep: 26 }, {});

  const sized = [...nodes, ...edges.filter((edge) => edge.width)];
  const points = edges.flatMap((edge) => edge.points ?? []);
  const xs = [...sized.flatMap(({ x = 0, width }) => [x - width / 2, x + width / 2]), ...points.map(({ x }) => x)];
  const ys = nodes.flatMap(({ y = 0, height }) => [y - height / 2, y + height / 2]);
  const [left, top] = [Math.min(...xs) - 4, Math.min(...ys) - 4];
  const [width, height] = [Math.max(...xs) + 4 - left, Math.max(...ys) + 4 - top];
  const drawing = shape(
    "svg",
    { viewBox: `${left} ${top} ${width} ${height}`, width, style: `min-width:${SMALLEST * width}px`, role: "group" },
    arrows.map((arrow, at) => drawArrow(arrow, edges[at])),
    arrows.map(({ note, kind = "" }, at) => note && shape("text", { x: edges[at].x, y: (edges[at].y ?? 0) + 4, class: `small note ${kind}` }, note)),
    boxes.map((box, at) => drawBox(box, texts[at], nodes[at])),
  );
  return el("div", { class: "picture" }, drawing);
}

/** @param {Box} box @param {string[]} lines @param {import("./dagre.js").Node} node */
function drawBox({ activities, note, link, kind = "" }, lines, { x = 0, y = 0, width, height }) {
  const top = y - height / 2;
  const hue = hueOf(activities);
  const colours = { fill: kind === "optional" ? "#fff" : `hsl(${hue} 60% 94%)`, stroke: `hsl(${hue} 30% 55%)` };
  return shape(
    link ? "a" : "g",
    { href: link },
    shape("rect", { x: x - width / 2, y: top, width, height, rx: 6, class: kind, ...colours }),
    lines.map((line, at) => shape("text", { x, y: top + 2 + LINE * (at + 1) }, line)),
    note && shape("text", { x, y: top + 1 + LINE * (lines.length + 1), class: "small" }, note),
  );
}

/** A curve through the middles of the route's legs, and a head. @param {Arrow} arrow @param {import("./dagre.js").Edge} edge */
function drawArrow({ kind = "" }, { points = [] }) {
  const [before, tip] = points.slice(-2);
  const length = Math.hypot(tip.x - before.x, tip.y - before.y) || 1;
  const [dx, dy] = [(tip.x - before.x) / length, (tip.y - before.y) / length];
  const base = { x: tip.x - 7 * dx, y: tip.y - 7 * dy };
  const bends = points.slice(1, -1).map((point, at) => {
    const next = points[at + 2];
    const end = next === tip ? base : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${point.x} ${point.y} ${end.x} ${end.y}`;
  });
  const head = `M${tip.x} ${tip.y}L${base.x - 4 * dy} ${base.y + 4 * dx}L${base.x + 4 * dy} ${base.y - 4 * dx}Z`;
  return [
    shape("path", { d: `M${points[0].x} ${points[0].y}${bends.join("")}`, class: `edge ${kind}` }),
    shape("g", { class: `edge ${kind === "optional" ? "" : kind}` }, shape("path", { d: head, class: "head" })),
  ];
}
