// Numbers and names as the reader sees them.
import { log } from "./log.js";

const numbers = new Intl.NumberFormat("en");

/** A number of cases. In a sample it is an estimate. @param {number} weight */
export function count(weight) {
  return log.sampled ? `≈${exactly(Number(weight.toPrecision(3)))}` : exactly(weight);
}

/** @param {number} value */
export const exactly = (value) => numbers.format(Math.round(value));

/** @param {number} weight */
export const nCases = (weight) => `${count(weight)} ${Math.round(weight) === 1 ? "case" : "cases"}`;

/** Only none is 0%, and only all is 100%. A sample can show neither. @param {number} part @param {number} whole */
export function percent(part, whole) {
  const share = Number((whole ? part / whole : 0).toFixed(12));
  if (log.sampled && (share === 0 || share === 1)) return `≈${100 * share}%`;
  if (share > 0 && share < 0.01) return "<1%";
  return share > 0.99 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
}

/** @type {[string, number][]} */
const UNITS = [["d", 86400], ["h", 3600], ["min", 60], ["s", 1], ["ms", 0.001]];

/** @param {number} amount */
export function lasting(amount) {
  if (!amount || log.clock !== "dates") return amount >= 100 ? exactly(amount) : `${Number(amount.toPrecision(3))}`;
  const [unit, size] = UNITS.find(([, each]) => amount >= each) ?? UNITS[UNITS.length - 1];
  return `${amount >= 10 * size ? exactly(amount / size) : Number((amount / size).toPrecision(2))} ${unit}`;
}

/** A page without case ids knows only the day. @param {number} time */
export function moment(time, length = log.ids ? 16 : 10) {
  if (log.clock !== "dates") return `${time}`;
  return new Date(Math.round(time * 1000)).toISOString().slice(0, length).replace("T", " ");
}

/** @param {number[]} activities */
export const nameOf = (activities) => activities.map((each) => log.activities[each]).join(" + ");

/** @param {string[]} texts */
export const aFew = (texts, most = 4) =>
  texts.slice(0, most).join(", ") + (texts.length > most ? ` and ${texts.length - most} more` : "");

/** @param {number} row */
export const caseName = (row) => log.ids?.[row] ?? "One such case";

/** The same for the same activities. @param {number[]} activities */
export const hueOf = (activities) => Math.round(activities.reduce((sum, each) => sum + 137.5 * each, 210) % 360);
