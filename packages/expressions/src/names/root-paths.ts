import { type Node, nameOf, nodesIn } from "./tree.ts";

/** A path that starts at the input or at a variable, and not at the items of another path. */
export interface RootPath {
  /** Its names, up to the first filter or anything else that is no name. */
  readonly steps: readonly string[];
  readonly offset: number;
  /** The expression allows for it to be missing, with `??` or `$exists`. */
  readonly isOptional: boolean;
}

/** The members of a node that are evaluated against its value, and not against the input. */
const INNER_MEMBERS = new Set(["stages", "predicate", "group"]);

/** In the order of the source. */
export function rootPathsIn(tree: unknown): RootPath[] {
  const nodes = nodesIn(tree, childrenAtRoot);
  const optional = new Set(nodesIn(nodes.flatMap(guardedBy)));
  return nodes
    .flatMap((path) => {
      const names = leadingNames(path.steps ?? []).map(nameOf);
      if (names[0] === undefined) return [];
      const steps = names.map(({ text }) => text);
      return [{ steps, offset: names[0].offset, isOptional: optional.has(path) }];
    })
    .toSorted((one, other) => one.offset - other.offset);
}

function childrenAtRoot(node: Node): readonly unknown[] {
  if (node.type === "transform") return [];
  if (node.steps) return node.steps.slice(0, 1);
  return Object.entries(node).flatMap(([name, child]) => (INNER_MEMBERS.has(name) ? [] : [child]));
}

/** The parser turns `a ?? b` into `$exists(a) ? a : b`. */
function guardedBy(node: Node): unknown[] {
  if (node.procedure?.value === "exists") return [node];
  return node.condition?.procedure?.value === "exists" ? [node.then] : [];
}

function leadingNames(steps: readonly Node[]): Node[] {
  const names: Node[] = [];
  for (const step of steps) {
    const isName = step.type === "name" || (step.type === "variable" && names.length === 0);
    if (!isName) break;
    names.push(step);
    if (step.stages ?? step.predicate ?? step.focus) break;
  }
  return names;
}
