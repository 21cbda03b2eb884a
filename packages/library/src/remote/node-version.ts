import { nodeProblem } from "@millrace/operations/node-version";
import { MillraceError } from "../errors.ts";

export function checkNodeVersion(): void {
  const problem = nodeProblem(process.versions.node);
  if (problem !== undefined) throw new MillraceError(problem);
}
