/** The parts of JSONata's syntax tree that are read here. Its own type leaves most of them out. */
export interface Node {
  readonly type?: string;
  readonly value?: unknown;
  /** Where the node's token ends. */
  readonly position?: number;
  readonly steps?: readonly Node[];
  readonly stages?: unknown;
  readonly predicate?: unknown;
  readonly procedure?: Node;
  readonly arguments?: readonly Node[];
  readonly lhs?: Node;
  readonly condition?: Node;
  readonly then?: Node;
  /** The variables that `@$name` and `#$name` bind. */
  readonly focus?: string;
  readonly index?: unknown;
}

/** A name as it was written, with any `$`, and where it starts in the source. */
export interface Name {
  readonly text: string;
  readonly offset: number;
}

export function nameOf({ type, value, position = 0 }: Node): Name {
  const text = type === "variable" ? `$${String(value)}` : String(value);
  return { text, offset: position - text.length };
}

/** Visits each node once and without recursion, since a tree can be deep and can share nodes. */
export function nodesIn(
  root: unknown,
  childrenOf: (node: Node) => readonly unknown[] = Object.values,
): Node[] {
  const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null;
  const nodes = new Set([root].filter(isNode));
  for (const node of nodes) {
    for (const child of childrenOf(node).filter(isNode)) nodes.add(child);
  }
  return [...nodes];
}
