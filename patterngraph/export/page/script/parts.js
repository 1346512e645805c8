// The pieces that views are made of.
import { address, href } from "./address.js";
import { el } from "./dom.js";
import { grouped, log, weightOf } from "./log.js";
import { medianTime, timeDiagram, totalTime } from "./timing.js";
import { count, exactly, hueOf, lasting, nameOf, percent } from "./words.js";

const SLOW = 0.1; // the share of the time from which a wait stands out
const LONGEST_COURSE = 20; // events that a list shows of one

/** @param {Changes} changes @param {Child[]} children */
export const link = (changes, ...children) => el("a", { href: href(changes) }, children);

/** A number that leads to its cases. @param {Changes} filters @param {string} text */
export const toCases = (filters, text) => link({ view: "cases", ...filters }, text);

/** @param {string} id @param {Child} title @param {Child[]} children */
export const panel = (id, title, ...children) => el("section", { id, class: "panel" }, el("h2", { tabindex: -1 }, title), children);

/** @param {Child[]} children */
export const remark = (...children) => el("p", { class: "soft" }, children);

/** @param {Child[]} children */
export const sideBySide = (...children) => el("div", { class: "pair" }, children);

/** @param {Child[]} children */
export const oneBelowAnother = (...children) => el("div", { class: "stack" }, children);

/** @param {number} part @param {number} whole */
export const bar = (part, whole, kind = "") =>
  el("span", { class: `bar ${kind}` }, el("span", { style: `width:${whole ? (100 * part) / whole : 0}%` }));

/** A cell or heading that is false is left out. @param {(string | false)[]} headings @param {Child[][]} rows */
export function table(headings, rows, current = -1) {
  const lines = rows.map((cells, at) =>
    el("tr", { "aria-current": at === current }, cells.map((cell) => cell !== false && el("td", {}, cell))),
  );
  const head = el("tr", {}, headings.map((text) => text !== false && el("th", {}, text)));
  return el("div", { class: "scroll" }, el("table", {}, el("thead", {}, head), el("tbody", {}, lines)));
}

/** The first of a long list, and a link to more. @template Item @param {Item[]} items @param {number} size @returns {[Item[], Child]} */
export function firstOf(items, size) {
  const pages = Math.max(1, Number(address.get("shown")) || 1);
  const left = items.length - pages * size;
  const more = el("a", { href: href({ shown: `${pages + 1}` }), "data-stays": "" }, `Show more (${exactly(left)} left)`);
  return [items.slice(0, pages * size), left > 0 && el("p", {}, more)];
}

/** @param {Course} course */
export function eventsOf({ labels, overlaps }) {
  const events = labels.slice(0, LONGEST_COURSE).map((label, event) => {
    const style = `background:hsl(${hueOf(log.labels[label])} 60% 92%)`;
    return [overlaps[event] > 0 && "‖ ", el("span", { class: "event", style }, nameOf(log.labels[label]))];
  });
  return labels.length ? [events, labels.length > LONGEST_COURSE && `and ${labels.length - LONGEST_COURSE} more`] : "No events";
}

/** How some cases divide among the classes, if the log has any. @param {number[]} rows @param {Changes} filters Those that give them. */
export function classShares(rows, filters) {
  const total = weightOf(rows);
  const groups = grouped(rows, (row) => log.class[row]).filter(([code]) => code >= 0).sort(([a], [b]) => a - b);
  const shares = groups.map(([code, own], at) => [
    at > 0 && " · ",
    toCases({ ...filters, class: [log.classes[code]] }, `${log.classes[code]} ${percent(weightOf(own), total)} (${count(weightOf(own))})`),
  ]);
  return groups.length > 0 && el("div", { class: "classes soft" }, shares);
}

/**
 * A diagram's boxes and arrows, with the times of some cases that fit it.
 * @param {Diagram} diagram @param {number[]} rows @param {Changes} filters
 * @returns {[import("./picture.js").Box[], import("./picture.js").Arrow[]]}
 */
export function timedParts(diagram, rows, filters) {
  const times = log.clock && rows.length ? timeDiagram(diagram, rows) : null;
  const total = totalTime(rows);
  const boxes = diagram.vertices.map((activities, vertex) => {
    const work = times && 2 * weightOf(times.work[vertex].rows) >= weightOf(rows) && medianTime(times.work[vertex]);
    return { activities, note: work ? `takes ${lasting(work)}` : "", link: href({ view: "cases", ...filters }) };
  });
  const arrows = diagram.edges.map(([from, to], edge) => {
    if (!times) return { from, to };
    const wait = times.waits[edge];
    const isSlow = total > 0 && wait.total >= SLOW * total;
    const note = lasting(medianTime(wait)) + (isSlow ? ` · ${percent(wait.total, total)}` : "");
    return { from, to, note, kind: isSlow ? "slow" : "" };
  });
  return [boxes, arrows];
}

export const legend = () =>
  remark(
    "An arrow means “sooner or later”. Boxes that no arrows join come in either order, or overlap.",
    log.clock && " Beside an arrow is the median wait. A red one is slow, and has its share of these cases’ time.",
  );
