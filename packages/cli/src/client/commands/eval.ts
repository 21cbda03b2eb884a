import {
  type Compiler,
  compile,
  Evaluator,
  eventInput,
  isTemplate,
  type Render,
} from "@millrace/expressions";
import { expressionProblem, templateProblem } from "@millrace/expressions/syntax";
import { DEFAULT_SETTINGS } from "@millrace/model";
import { printable, printableJson } from "@millrace/model/text";
import { UsageError, UserError } from "@millrace/operations";
import { EVALUATOR_PROGRAM } from "../../evaluator-program.ts";
import { print, tell } from "../../terminal/output.ts";
import { composeEvent, type EventFlags, readEventFile } from "../input/events.ts";

export interface EvalFlags extends EventFlags {
  readonly filename?: string;
  readonly expressionTimeout: number;
}

const FIELD = "the expression";

/** Prints the value as JSON, on one line for each event. It is evaluated exactly as a mesh would. */
export async function evaluate(source: string, flags: EvalFlags): Promise<void> {
  const program = compile(definitionOf(source));
  const events = flags.filename
    ? await readEventFile(flags.filename)
    : [await composeEvent({ ...flags, type: flags.type ?? "dev.millrace.example" })];
  const evaluator = new Evaluator({
    program: EVALUATOR_PROGRAM,
    timeoutMs: flags.expressionTimeout,
    maxBytes: () => DEFAULT_SETTINGS.maxEventBytes + DEFAULT_SETTINGS.maxAttributeBytes,
    warn: (message) => tell(`warning: ${message}`),
  });
  try {
    for (const event of events) {
      const scope = { root: eventInput(event) };
      const evaluation = await evaluator.evaluate(program, { owner: "eval", scope });
      if (evaluation.kind === "failed") throw new UserError(evaluation.message);
      if (evaluation.kind === "evaluated") print(printableJson(evaluation.result));
    }
  } finally {
    await evaluator.close();
  }
}

/** Text that is no valid expression, but has `{% … %}` parts, is read as a template. */
function definitionOf(source: string): (compiler: Compiler) => Render<string> {
  const asExpression = expressionProblem(source);
  if (asExpression === undefined) return (compiler) => compiler.value(FIELD, source);
  const problem = isTemplate(source) ? templateProblem(source) : asExpression;
  if (problem === undefined) return (compiler) => compiler.json(FIELD, source);

  const lines = source.slice(0, problem.offset).split("\n");
  const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  throw new UsageError(`${FIELD} ${printable(problem.message)} (${place})`);
}
