// Finding a diagram or a chain of activities in a course.
import { activityNamed, boundOf, conceptWithId, log } from "./log.js";

/** Whether each label has all of some activities. @param {number[]} activities */
const holders = (activities) => log.labels.map((label) => activities.every((each) => label.includes(each)));

/** @param {Diagram} diagram */
export function parentsIn(diagram) {
  const parents = diagram.vertices.map(() => /** @type {number[]} */ ([]));
  for (const [earlier, later] of diagram.edges) parents[later].push(earlier);
  return parents;
}

/**
 * Each vertex lands on the first event that has its activities and follows those of its parents.
 * The function gives a course's landings, as far as there are any.
 * @param {Diagram} diagram @returns {(course: number) => number[]}
 */
export function embedder(diagram) {
  const wanted = diagram.vertices.map(holders);
  const parents = parentsIn(diagram);
  /** @type {number[][]} */
  const known = new Array(log.courses.length);
  /** @param {Course} course */
  function embed(course) {
    /** @type {number[]} */
    const landings = [];
    const { labels } = course;
    for (let vertex = 0; vertex < wanted.length; vertex++) {
      let after = 0;
      for (const parent of parents[vertex]) after = Math.max(after, landings[parent] + 1);
      let event = after;
      while (event < labels.length && !(wanted[vertex][labels[event]] && boundOf(course, event) >= after)) event++;
      if (event >= labels.length) break;
      landings.push(event);
    }
    return landings;
  }
  return (course) => (known[course] ??= embed(log.courses[course]));
}

/** @param {number[][]} vertices @returns {Diagram} */
export const chainOf = (vertices) => ({ id: "", vertices, edges: vertices.slice(1).map((_, at) => [at, at + 1]) });

/** An unknown name matches nothing. @param {(string | string[])[]} names */
export const chainNamed = (names) =>
  chainOf(names.map((step) => [step].flat().map((name) => activityNamed.get(name) ?? -1)));

/** @param {Concept["limits"][number]} limit @returns {(course: Course) => boolean} */
function placed({ events, placement }) {
  const wanted = events.map(holders);
  if (placement < 0) return ({ labels }) => wanted.every((holds, at) => holds[labels[at]]);
  return ({ labels }) =>
    labels.some((_, first) => {
      const within = labels.slice(first, first + placement);
      return within.reduce((found, label) => found + Number(wanted[found]?.[label] ?? 0), 0) === wanted.length;
    });
}

/** Whether a case has all the steps of a diagram, in its order. @param {Diagram | Concept} diagram @returns {(row: number) => boolean} */
export function fitting(diagram) {
  const embed = embedder(diagram);
  const limits = "limits" in diagram ? diagram.limits.map(placed) : [];
  return (row) =>
    embed(log.course[row]).length === diagram.vertices.length &&
    limits.every((holds) => holds(log.courses[log.course[row]]));
}

/** Whether it has them, and no other step. @param {Diagram} diagram @returns {(row: number) => boolean} */
export function followingExactly(diagram) {
  const embed = embedder(diagram);
  const fits = fitting(diagram);
  const size = diagram.vertices.flat().length;
  return (row) => {
    const { labels } = log.courses[log.course[row]];
    if (labels.length > size || !fits(row)) return false;
    const landings = embed(log.course[row]);
    return labels.every((label, event) =>
      log.labels[label].every((each) => landings.some((at, vertex) => at === event && diagram.vertices[vertex].includes(each))),
    );
  };
}

/** @param {string | null} id */
export const diagramWithId = (id) => log.pathways.find((each) => each.id === id) ?? conceptWithId.get(id ?? "");
