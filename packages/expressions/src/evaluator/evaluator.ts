import { type Expression, ExpressionError } from "../templates/expression.ts";
import type { Program, Value } from "../templates/program.ts";
import type { Scope } from "../values/input.ts";
import type { PoolOptions } from "./engine-pool.ts";
import { type EngineOptions, EngineProcess } from "./engine-process.ts";
import { JobQueue, type Patience } from "./job-queue.ts";
import { readPath, stepsOf } from "./plain-paths.ts";

export interface EvaluatorOptions extends EngineOptions, Pick<PoolOptions, "warn"> {
  /** The most that one evaluation's values may take together. The mesh's settings can change. */
  readonly maxBytes: () => number;
}

export type Evaluation<Result> =
  | { readonly kind: "evaluated"; readonly result: Result }
  /** The message names the field, the expression and the cause. */
  | { readonly kind: "failed"; readonly message: string }
  /** There is no answer, and nothing is known about the expressions. The caller may ask again. */
  | { readonly kind: "interrupted" };

export interface EvaluationRequest extends Patience {
  /** Whose expressions these are, such as a Subscription's uid. Slow ones delay only their owner. */
  readonly owner: string;
  readonly scope: Scope;
}

const INTERRUPTED = { kind: "interrupted" } as const;

/**
 * Evaluates programs. Plain paths are followed in this process. All else goes to the JSONata engine,
 * in a child process that is started when it is first needed, and ended if it passes a limit.
 */
export class Evaluator {
  readonly #options: EvaluatorOptions;
  readonly #steps = new WeakMap<object, readonly (readonly string[] | undefined)[]>();
  #queue: JobQueue | undefined;
  #isClosed = false;

  constructor(options: EvaluatorOptions) {
    this.#options = options;
  }

  /** Whether this owner's expressions have lately taken long, or passed a limit. */
  isSlow(owner: string): boolean {
    return this.#queue?.isSlow(owner) ?? false;
  }

  async evaluate<Result>(
    program: Program<Result>,
    request: EvaluationRequest,
  ): Promise<Evaluation<Result>> {
    const { expressions, render } = program;
    const { values, bytesLeft } = this.#followPaths(program, request.scope);
    const rest = expressions.filter((_expression, index) => values[index] === undefined);
    try {
      const others = rest.length === 0 ? [] : await this.#askEngine(rest, request, bytesLeft);
      if (others === undefined) return INTERRUPTED;
      const all = values.map((value) => value ?? others.shift() ?? { json: undefined });
      return { kind: "evaluated", result: render(all) };
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      return { kind: "failed", message: error.message };
    }
  }

  /** Evaluations that are under way, and any later ones that need the engine, are interrupted. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#queue?.close();
  }

  /** A value that is undefined is left to the engine. So are all that follow a value too large. */
  #followPaths(
    program: Program<unknown>,
    scope: Scope,
  ): { readonly values: (Value | undefined)[]; readonly bytesLeft: number } {
    const paths =
      this.#steps.get(program) ?? program.expressions.map(({ source }) => stepsOf(source));
    this.#steps.set(program, paths);

    let bytesLeft = this.#options.maxBytes();
    let isOverLimit = false;
    const values = paths.map((steps) => {
      const value = steps && !isOverLimit ? readPath(scope, steps) : undefined;
      const bytes = Buffer.byteLength(value?.json ?? "");
      isOverLimit ||= bytes > bytesLeft;
      if (isOverLimit) return undefined;
      bytesLeft -= bytes;
      return value;
    });
    return { values, bytesLeft };
  }

  async #askEngine(
    expressions: readonly Expression[],
    { owner, scope, ...patience }: EvaluationRequest,
    maxBytes: number,
  ): Promise<Value[] | undefined> {
    if (this.#isClosed) return undefined;
    this.#queue ??= new JobQueue({
      ...this.#options,
      startEngine: (onReady) => new EngineProcess(this.#options, onReady),
    });
    const sources = expressions.map(({ source }) => source);
    const answer = await this.#queue.run(owner, { sources, scope, maxBytes }, patience);
    if (answer?.kind !== "failed") {
      return answer?.values.map((json, index) => ({ json, hint: answer.hints?.[index] }));
    }
    const failed = expressions[answer.index] ?? { field: "expression", source: "" };
    throw new ExpressionError(failed, answer.cause);
  }
}
