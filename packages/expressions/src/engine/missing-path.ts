import type jsonata from "jsonata";
import { type RootPath, rootPathsIn } from "../names/root-paths.ts";
import { followPath } from "../values/follow-path.ts";

/** A `when` or a filter can have no value for most events, so each tree is searched only once. */
const requiredPaths = new WeakMap<jsonata.Expression, readonly RootPath[]>();

/** Explains the first of an expression's paths that has no value, if one is known to have none. */
export function explainMissingPath(
  expression: jsonata.Expression,
  root: unknown,
  variables: Readonly<Record<string, unknown>>,
): string | undefined {
  const paths =
    requiredPaths.get(expression) ??
    rootPathsIn(expression.ast()).filter(({ isOptional }) => !isOptional);
  requiredPaths.set(expression, paths);

  for (const { steps } of paths) {
    const [first = ""] = steps;
    const start = first.startsWith("$") ? variables[first.slice(1)] : root;
    const hint = start === undefined ? undefined : hintOf(start, steps);
    if (hint !== undefined) return hint;
  }
  return undefined;
}

function hintOf(start: unknown, steps: readonly string[]): string | undefined {
  try {
    const end = followPath(start, steps);
    return end?.kind === "missing" ? end.hint : undefined;
  } catch {
    // Reading binary data throws. The expression has not failed, so it never took this path.
    return undefined;
  }
}
