import type { CloudEvent } from "../../event/event.ts";
import { Evaluation, type EvaluationError, type Value } from "./evaluation.ts";
import { parse } from "./parser.ts";
import { type Remark, SyntaxFault } from "./tokens.ts";

/** `offset` counts UTF-16 units from 0; `line` and `column` count from 1, by character. */
interface Problem extends Remark {
  readonly line: number;
  readonly column: number;
}

/** There is a value even after an error. Evaluation ends at the first one. */
interface Outcome {
  readonly value: Value;
  readonly error: EvaluationError | undefined;
}

type Compiled =
  | { readonly kind: "refused"; readonly problem: Problem }
  | {
      readonly kind: "compiled";
      readonly evaluate: (attributes: CloudEvent["attributes"]) => Outcome;
      /** The first call that fits no function. To the language, that is an error of evaluation. */
      readonly badCall: Problem | undefined;
      /** The first place that means something else than it would in SQL. */
      readonly pitfall: Problem | undefined;
    };

export function compileCesql(source: string): Compiled {
  try {
    const { expression, badCall, pitfall } = parse(source);
    return {
      kind: "compiled",
      evaluate: (attributes) => {
        const evaluation = new Evaluation(attributes);
        const value = expression(evaluation);
        return { value, error: evaluation.error };
      },
      badCall: badCall && locate(badCall, source),
      pitfall: pitfall && locate(pitfall, source),
    };
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    return { kind: "refused", problem: locate(error, source) };
  }
}

/** Why a manifest with this expression must be refused, in one line. */
export function cesqlProblem(expression: string): string | undefined {
  const compiled = compileCesql(expression);
  const problem = compiled.kind === "refused" ? compiled.problem : compiled.badCall;
  return problem && describe(problem);
}

/** Where a valid expression does not mean what it seems to, in one line. */
export function cesqlWarning(expression: string): string | undefined {
  const compiled = compileCesql(expression);
  return compiled.kind === "compiled" ? compiled.pitfall && describe(compiled.pitfall) : undefined;
}

export function describe({ message, line, column }: Problem): string {
  const place = line === 1 ? `column ${column}` : `line ${line}, column ${column}`;
  return `at ${place} of the expression: ${message}`;
}

function locate({ message, offset }: Remark, source: string): Problem {
  const lines = source.slice(0, offset).split(/\r\n?|\n/);
  return { message, offset, line: lines.length, column: Array.from(lines.at(-1) ?? "").length + 1 };
}
