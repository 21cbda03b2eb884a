/** Finds the names in an expression that can never have a value. */

import { BUILT_IN_FUNCTIONS } from "./built-in.ts";
import { rootPathsIn } from "./root-paths.ts";
import { type Node, nameOf, nodesIn } from "./tree.ts";

export interface SyntaxProblem {
  /** Completes a sentence whose subject is the field. */
  readonly message: string;
  /** Where the problem is in the text. */
  readonly offset: number;
  /** For a name that nothing defines: that name, and those that could stand in its place. */
  readonly unknown?: { readonly name: string; readonly choices: readonly string[] };
}

/** The current value and the whole input. */
const CONTEXT_VARIABLES = ["$", "$$"];

/** `given` has the variables that the expression's field provides, each with its `$`. */
export function nameProblem(tree: unknown, given: readonly string[]): SyntaxProblem | undefined {
  return unknownName(tree, given) ?? missingDollar(tree, given);
}

/** A variable that is bound anywhere in the expression counts as known in all of it. */
function unknownName(tree: unknown, given: readonly string[]): SyntaxProblem | undefined {
  const nodes = nodesIn(tree);
  const variables = [...given, ...nodes.flatMap(boundBy)];
  const known = new Set([...variables, ...BUILT_IN_FUNCTIONS, ...CONTEXT_VARIABLES]);
  const [first] = nodes
    .filter((node) => node.type === "variable" && !known.has(nameOf(node).text))
    .toSorted((one, other) => nameOf(one).offset - nameOf(other).offset);
  if (first === undefined) return undefined;

  const { text: name, offset } = nameOf(first);
  const isCalled = nodes.some(({ procedure }) => procedure === first);
  const message = isCalled ? "calls an unknown function" : "uses an unknown variable";
  const choices = isCalled ? [...variables, ...BUILT_IN_FUNCTIONS] : variables;
  return { message, offset, unknown: { name, choices } };
}

function boundBy({ type, lhs, arguments: parameters = [], focus, index, value }: Node): string[] {
  if (type === "bind" && lhs) return [nameOf(lhs).text];
  if (type === "lambda") return parameters.map((parameter) => nameOf(parameter).text);
  // After a filter, `#$name` is a stage of its own.
  const names = type === "index" ? [value] : [focus, index];
  return names.filter((name) => typeof name === "string").map((name) => `$${name}`);
}

/** An event may have an attribute of the same name, but an attribute has no fields. */
function missingDollar(tree: unknown, given: readonly string[]): SyntaxProblem | undefined {
  const path = rootPathsIn(tree).find(
    ({ steps }) => steps.length > 1 && given.includes(`$${steps[0]}`),
  );
  if (path === undefined) return undefined;
  const [name] = path.steps;
  return { message: `looks for "${name}" in the event; write "$${name}"`, offset: path.offset };
}
