import type { CloudEvent } from "@millrace/events";
import { compileFilters, type TriggerFilters } from "@millrace/events/filter";
import {
  compile,
  type Evaluation,
  type EvaluationRequest,
  type Evaluator,
  type Program,
} from "@millrace/expressions";

const programs = new WeakMap<TriggerFilters, Map<string, Program<boolean>>>();

/**
 * Decides a Trigger's filters, and evaluates only those `jsonata` entries that the match depends on.
 * It fails if an entry fails and the others do not settle the match without it. The request's
 * patience is for all the entries together.
 */
export async function decideFilters(
  evaluator: Pick<Evaluator, "evaluate">,
  filters: TriggerFilters,
  event: CloudEvent,
  request: EvaluationRequest,
): Promise<Evaluation<boolean>> {
  const matches = compileFilters(filters);
  const known = new Map<string, boolean>();
  const failures = new Map<string, string>();
  const startMs = performance.now();
  for (;;) {
    const match = matches(event, known);
    if (typeof match === "boolean") return { kind: "evaluated", result: match };

    const source = match.find((each) => !failures.has(each));
    if (source === undefined) return { kind: "failed", message: [...failures.values()].join("; ") };
    const waitedMs = performance.now() - startMs;
    const patienceMs = request.patienceMs && Math.max(request.patienceMs - waitedMs, 0);
    const program = programOf(filters, source);
    const evaluation = await evaluator.evaluate(program, { ...request, patienceMs });
    if (evaluation.kind === "interrupted") return evaluation;
    if (evaluation.kind === "failed") failures.set(source, evaluation.message);
    else known.set(source, evaluation.result);
  }
}

function programOf(filters: TriggerFilters, source: string): Program<boolean> {
  const bySource = programs.get(filters) ?? new Map<string, Program<boolean>>();
  const program =
    bySource.get(source) ?? compile((compiler) => compiler.condition("filters", source));
  programs.set(filters, bySource.set(source, program));
  return program;
}
