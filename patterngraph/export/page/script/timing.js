// Where the time of some cases goes. Shares follow each case's critical path, so they add up.
import { beginTimes, boundOf, courseOf, durationOf, endTimes, firstEvent, log, median, workTimes } from "./log.js";
import { embedder, parentsIn } from "./matching.js";

/** Some stretches of time, each of one case. @typedef {{ rows: number[], times: number[], total: number }} Stretches */

/** @returns {Stretches} */
const noStretches = () => ({ rows: [], times: [], total: 0 });

/** @param {Stretches} stretches */
export const medianTime = ({ rows, times }) => median(rows, times);

/** @param {number[]} rows */
export const totalTime = (rows) => rows.reduce((sum, row) => sum + durationOf(row) * log.weight[row], 0);

/** @param {number} row @param {number} event */
export const isRunning = (row, event) => event >= courseOf(row).labels.length - courseOf(row).running;

/** The wait on each edge, and the work in each vertex. @param {Diagram} diagram @param {number[]} rows They fit it. */
export function timeDiagram(diagram, rows) {
  const embed = embedder(diagram);
  const parents = parentsIn(diagram);
  const waits = diagram.edges.map(noStretches);
  const work = diagram.vertices.map(noStretches);
  const into = parents.map((own, later) =>
    own.map((earlier) => waits[diagram.edges.findIndex(([a, b]) => a === earlier && b === later)]),
  );
  for (const row of rows) {
    const landings = embed(log.course[row]);
    const first = firstEvent[row];
    let critical = landings.lastIndexOf(Math.max(...landings));
    for (let vertex = landings.length - 1; vertex >= 0; vertex--) {
      const event = first + landings[vertex];
      if (workTimes[event] && !isRunning(row, landings[vertex])) {
        work[vertex].rows.push(row);
        work[vertex].times.push(workTimes[event]);
      }
      const own = parents[vertex];
      let latest = 0;
      for (let at = 0; at < own.length; at++) {
        into[vertex][at].rows.push(row);
        into[vertex][at].times.push(Math.max(0, beginTimes[event] - endTimes[first + landings[own[at]]]));
        if (landings[own[at]] > landings[own[latest]]) latest = at;
      }
      if (vertex === critical && own.length) {
        into[vertex][latest].total += (into[vertex][latest].times.at(-1) ?? 0) * log.weight[row];
        critical = own[latest];
      }
    }
  }
  return { waits, work };
}

/**
 * Back from a case's last event, always to the last one that precedes it. Work has -1 as its earlier label.
 * @param {number} row @param {(earlier: number, later: number, time: number) => void} visit
 */
export function walkBack(row, visit) {
  const course = courseOf(row);
  const first = firstEvent[row];
  for (let event = course.labels.length - 1; event >= 0; event = boundOf(course, event) - 1) {
    const before = boundOf(course, event) - 1;
    const label = course.labels[event];
    if (workTimes[first + event]) visit(-1, label, workTimes[first + event]);
    if (before >= 0) visit(course.labels[before], label, Math.max(0, beginTimes[first + event] - endTimes[first + before]));
  }
}

/** The waits and the work that take most time, with each case's total. @param {number[]} rows */
export function slowSteps(rows) {
  /** @type {Map<number, Stretches & { earlier: number, later: number }>} */
  const found = new Map();
  for (const row of rows) {
    walkBack(row, (earlier, later, time) => {
      const key = (earlier + 1) * log.labels.length + later;
      let own = found.get(key);
      if (!own) found.set(key, (own = { ...noStretches(), earlier, later }));
      if (own.rows[own.rows.length - 1] === row) own.times[own.times.length - 1] += time;
      else own.times[own.rows.push(row) - 1] = time;
      own.total += time * log.weight[row];
    });
  }
  return [...found.values()].filter((each) => each.total > 0).sort((a, b) => b.total - a.total);
}
