// The filters that narrow every view. Each has its words, and a test for a case.
import { activeFilters } from "./address.js";
import { activitiesIn, activityNamed, allCases, boundOf, courseOf, log } from "./log.js";
import { chainNamed, diagramWithId, embedder, fitting, followingExactly } from "./matching.js";
import { walkBack } from "./timing.js";
import { moment, nameOf } from "./words.js";

/** @typedef {(row: number) => boolean} Test @typedef {[string, Test]} Filter */

/** @template Value @param {Value | undefined | null} value @returns {Value} */
function known(value) {
  if (value == null || value === -1) throw new RangeError("The page has no such thing.");
  return value;
}

/** @param {string} name @returns {Test} */
function having(name) {
  const activity = known(activityNamed.get(name));
  return (row) => activitiesIn[log.course[row]].includes(activity);
}

/** @param {string} name @param {(course: Course, event: number) => boolean} isThere @returns {Test} */
function havingAt(name, isThere) {
  const activity = known(activityNamed.get(name));
  const passes = log.courses.map((course) =>
    course.labels.some((label, event) => log.labels[label].includes(activity) && isThere(course, event)),
  );
  return (row) => passes[log.course[row]];
}

/** @param {Course} course @param {number} event */
const isLast = (course, event) => course.labels.every((_, later) => boundOf(course, later) <= event);

/** @param {string} text */
const timeOf = (text) => (log.clock === "dates" ? Date.parse(text) / 1000 : Number(text));

/** @param {(string | string[])[]} names */
const inTurn = (names) => names.map((step) => [step].flat().join(" + ")).join(" → ");

/** @param {string} id */
function diagramWords(id) {
  const diagram = known(diagramWithId(id));
  return "caption" in diagram ? `pathway ${log.pathways.indexOf(diagram) + 1}` : `diagram ${id.slice(0, 7)}`;
}

/**
 * The label of the event right before a chain's first step, or right after its last: -1 for none, and -2 without the chain.
 * @param {string[]} names @param {boolean} isAfter @returns {(course: number) => number}
 */
export function neighbourOf(names, isAfter) {
  const embed = embedder(chainNamed(names));
  return (number) => {
    const landings = embed(number);
    const course = log.courses[number];
    if (landings.length < names.length) return -2;
    if (!isAfter) return course.labels[boundOf(course, landings[0]) - 1] ?? -1;
    return course.labels.find((_, event) => boundOf(course, event) > landings[names.length - 1]) ?? -1;
  };
}

/** @param {string} value @param {boolean} isAfter @returns {Filter} */
function beside(value, isAfter) {
  const [names, label] = JSON.parse(value);
  const find = neighbourOf(names, isAfter);
  const what = label < 0 ? "Nothing" : nameOf(log.labels[label]);
  return [`${what} right ${isAfter ? "after" : "before"} ${inTurn(names)}`, (row) => find(log.course[row]) === label];
}

/** @type {Record<string, (value: string) => Filter>} */
const KINDS = {
  with: (name) => [`With ${name}`, having(name)],
  without(name) {
    const has = having(name);
    return [`Without ${name}`, (row) => !has(row)];
  },
  starts: (name) => [`Starts with ${name}`, havingAt(name, (course, event) => boundOf(course, event) === 0)],
  ends: (name) => [`Ends with ${name}`, havingAt(name, isLast)],
  from: (text, time = timeOf(text)) => [`Started from ${text}`, (row) => log.started[row] >= time],
  until(text) {
    const last = timeOf(text) + (log.clock === "dates" ? 86400 - 1e-4 : 0);
    return [`Started up to ${moment(timeOf(text), 10)}`, (row) => log.started[row] <= last];
  },
  class: (name, code = known(log.classes.indexOf(name))) => [`Class ${name}`, (row) => log.class[row] === code],
  attribute(value) {
    const [name, relation, text] = JSON.parse(value);
    const { values, codes } = known(log.attributes.find((each) => each.name === name));
    const passes = values.map((own) => {
      const given = typeof own === "number" ? Number(text) : text;
      return relation === "is" ? own === given : relation === "is below" ? own < given : own >= given;
    });
    return [`${name} ${relation} ${text}`, (row) => passes[codes[row]] ?? false];
  },
  pathway(id) {
    const index = known(log.pathways.findIndex((each) => each.id === id));
    return [id === "rest" ? "In no pathway" : `In pathway ${index + 1}`, (row) => log.pathway[row] === index];
  },
  fits: (id) => [`With the steps of ${diagramWords(id)}`, fitting(known(diagramWithId(id)))],
  only: (id) => [`With only the steps of ${diagramWords(id)}`, followingExactly(known(diagramWithId(id)))],
  through: (value, names = JSON.parse(value)) => [`Through ${inTurn(names)}`, fitting(chainNamed(names))],
  short(value) {
    const names = JSON.parse(value);
    const embed = embedder(chainNamed(names));
    const words = `Through ${inTurn(names.slice(0, -1))}, but then no ${inTurn(names.slice(-1))}`;
    return [words, (row) => embed(log.course[row]).length === names.length - 1];
  },
  before: (value) => beside(value, false),
  after: (value) => beside(value, true),
  step(value) {
    const [earlier, later] = JSON.parse(value);
    const name = nameOf(log.labels[later]);
    return [
      earlier < 0 ? `With time spent on ${name}` : `With ${name} right after ${nameOf(log.labels[earlier])}`,
      (row) => {
        let isFound = false;
        walkBack(row, (a, b) => (isFound ||= a === earlier && b === later));
        return isFound;
      },
    ];
  },
  course: (value, course = known(log.courses[Number(value)])) => ["With one course", (row) => courseOf(row) === course],
  odd(value) {
    const own = log.deviations.filter((each) => (value === "slow" ? each.slow : each.deviates && ["any", oddity(each)].includes(value)));
    const rows = new Set(own.map((each) => each.case));
    return [{ any: "Deviating", slow: "With a very slow step" }[value] ?? value, (row) => rows.has(row)];
  },
  finding(value) {
    const { words, cases } = known(log.question?.findings[Number(value)]);
    const rows = new Set(cases);
    return [words, (row) => rows.has(row)];
  },
  besides(value) {
    const { words, cases } = known(log.question?.findings[Number(value)]);
    const rows = new Set(cases);
    return [`Not: ${words}`, (row) => !rows.has(row) && log.question?.classes[row] !== -1];
  },
  outcome(value) {
    const { phrases, classes } = known(log.question);
    return [`That ${known(phrases[Number(value)])}`, (row) => classes[row] === Number(value)];
  },
};

/** @param {Deviation} deviation */
export const oddity = ({ kind, item }) => (kind ? `${item} is ${kind}` : "No one step accounts for it");

/** @param {string} key @param {string} value @returns {Filter} */
export function filterOf(key, value) {
  try {
    return known(Object.hasOwn(KINDS, key) ? KINDS[key] : null)(value);
  } catch {
    return [`Not in this page: ${value}`, () => false];
  }
}

/** The filters of the address in words, and the cases that pass them all. */
export function select() {
  const filters = activeFilters().map(([key, value]) => ({ key, value, filter: filterOf(key, value) }));
  const rows = filters.reduce((left, { filter }) => left.filter((row) => filter[1](row)), allCases);
  return { rows, chips: filters.map(({ key, value, filter }) => ({ key, value, words: filter[0] })) };
}
