// The part of the layout library that the page uses.
export interface Node { v: string; width: number; height: number; x?: number; y?: number }
export interface Edge {
  v: string; w: string; minlen: number; weight: number; width: number; height: number;
  labeloffset: number; labelpos: string; x?: number; y?: number; points?: { x: number; y: number }[];
}
export function layout(nodes: Node[], edges: Edge[], options: object, state: object): void;
