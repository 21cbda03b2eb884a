import { nodeProblem } from "@millrace/cli/shared";
import { MillraceError } from "../errors.ts";

export function checkNodeVersion(): void {
  const problem = nodeProblem(process.versions.node);
  if (problem !== undefined) throw new MillraceError(problem);
}
