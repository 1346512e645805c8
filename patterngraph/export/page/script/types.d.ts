// What `contents.py` puts into the page. Activities, labels and cases are numbered from 0.

/** A partial order. Each vertex is some activities, and each edge leads to a later vertex. */
interface Diagram { id: string; vertices: number[][]; edges: [number, number][] }

interface Pathway extends Diagram {
  caption: string;
  /** For a step of some cases: its activity, and the vertex that it mostly follows. */
  follows: [number, number][];
}

interface Concept extends Diagram {
  support: number;
  predecessors: string[];
  successors: number;
  /** Patterns that must lie at the start (a placement of -1) or within so many events. */
  limits: { events: number[][]; placement: number }[];
  remarks: string[];
}

/** The events of some cases, in the order of their ends. */
interface Course { labels: number[]; overlaps: number[]; running: number }

interface Deviation {
  case: number; score: number; deviates: boolean;
  kind: string | null; item: string | null; at: number | null; reason: string | null; slow: string | null;
}

interface Question {
  phrases: string[];
  /** By case: the index of its phrase, or -1 if it was left out. */
  classes: number[];
  findings: { words: string; class: number; chance: string; cases: number[] }[];
}

interface Contents {
  total: number;
  /** How many rows were drawn, or 0 if all are here. */
  sampled: number;
  clock: "dates" | "numbers" | null;
  activities: string[];
  /** The activities of each distinct event. */
  labels: number[][];
  courses: Course[];
  /** By case. One that has no id or time stands for all that are like it. */
  course: number[]; weight: number[]; pathway: number[]; class: number[]; started: number[];
  ids: string[] | null;
  /** By event of each case, in ticks: the time since the end before it, and the time that it took. */
  tick: number; gaps: number[]; lengths: number[];
  classes: string[];
  attributes: { name: string; values: (string | number)[]; codes: number[] }[];
  pathways: Pathway[];
  concepts: Concept[];
  allConcepts: number;
  summary: string[];
  deviations: Deviation[];
  question: Question | null;
  changes: { heading: string; rows: { sentence: string; pattern: number[][] | null }[]; rare: string[] } | null;
}

type Child = Node | string | null | false | undefined | Child[];
/** Changes to the address. A list adds to a filter, text replaces a value, and null removes it. */
type Changes = Record<string, string | string[] | null>;
