// The log that the page holds.

/** @returns {Promise<Contents>} */
async function unpack() {
  const text = atob(document.getElementById("data")?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export const log = await unpack();
export const allCases = log.course.map((_, row) => row);
export const activityNamed = new Map(log.activities.map((name, activity) => [name, activity]));
export const conceptWithId = new Map(log.concepts.map((concept) => [concept.id, concept]));

/** @param {number} row */
export const courseOf = (row) => log.courses[log.course[row]];

/** Where each case's events are in `beginTimes` and `endTimes`, which count from its start. */
export const firstEvent = new Int32Array(allCases.length + 1);
export const endTimes = new Float64Array(log.gaps.length);
export const beginTimes = new Float64Array(log.gaps.length);
for (const row of allCases) {
  firstEvent[row + 1] = firstEvent[row] + courseOf(row).labels.length;
  for (let event = firstEvent[row], time = 0; log.clock && event < firstEvent[row + 1]; event++) {
    time += log.gaps[event];
    endTimes[event] = time * log.tick;
    beginTimes[event] = (time - (log.lengths[event] ?? 0)) * log.tick;
  }
}
export const workTimes = log.lengths.map((ticks) => ticks * log.tick);

const durations = Float64Array.from(allCases, (row) => (courseOf(row).labels.length ? endTimes[firstEvent[row + 1] - 1] : 0));

/** @param {number} row */
export const durationOf = (row) => durations[row];

/** The distinct activities of each course. */
export const activitiesIn = log.courses.map((course) => [
  ...new Set(course.labels.flatMap((label) => log.labels[label])),
]);

/** The events that precede one are all before this. @param {Course} course @param {number} event */
export const boundOf = (course, event) => event - (course.overlaps[event] ?? 0);

/** @param {number[]} rows */
export const weightOf = (rows) => rows.reduce((sum, row) => sum + log.weight[row], 0);

/** How many of some cases take each course. @param {number[]} rows */
export function byCourse(rows) {
  const weights = new Float64Array(log.courses.length);
  for (const row of rows) weights[log.course[row]] += log.weight[row];
  return weights;
}

/** How many of some cases have each activity. @param {number[]} rows */
export function byActivity(rows) {
  const having = new Float64Array(log.activities.length);
  byCourse(rows).forEach((weight, course) => {
    if (weight) for (const activity of activitiesIn[course]) having[activity] += weight;
  });
  return having;
}

/** @template Key @param {number[]} rows @param {(row: number) => Key} keyOf @returns {[Key, number[]][]} */
export const grouped = (rows, keyOf) => [...Map.groupBy(rows, keyOf)];

/** The indices of the values above 0, the largest first. @param {ArrayLike<number>} values */
export const ranked = (values) =>
  Array.from(values, (_, index) => index)
    .filter((index) => values[index] > 0)
    .sort((a, b) => values[b] - values[a]);

const areWeightsEqual = log.weight.every((weight) => weight === log.weight[0]);

/** Of one value for each of some cases. @param {number[]} rows @param {number[]} values */
export function median(rows, values) {
  if (areWeightsEqual) {
    const sorted = new Float64Array(values).sort();
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2 || 0;
  }
  const order = values.map((_, index) => index).sort((a, b) => values[a] - values[b]);
  let left = weightOf(rows) / 2;
  const middle = order.findIndex((index) => (left -= log.weight[rows[index]]) <= 0);
  return (values[order[middle]] + values[order[left ? middle : middle + 1]]) / 2 || 0;
}

/** @param {number[]} rows */
export const medianDuration = (rows) => median(rows, rows.map(durationOf));
