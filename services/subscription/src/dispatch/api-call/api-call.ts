import {
  type CloudEvent,
  checkSize,
  dataEditor,
  type EventLimits,
  type SetMembers,
} from "@millrace/events";
import {
  compile,
  type Evaluation,
  type Evaluator,
  eventInput,
  type Input,
  type Program,
  type Scope,
} from "@millrace/expressions";
import type { CallSpec } from "@millrace/model";
import type { PlainRequest, Response } from "../transport/call.ts";
import { bodyAsJson } from "../transport/response-body.ts";
import { compileRequest, type RequestProgram } from "./request.ts";
import { compileResult, type Members, responseInput } from "./result.ts";

/** What an event's call comes to, once its expressions have been evaluated. */
export type Preparation =
  | { readonly isSkipped: true }
  | {
      readonly isSkipped: false;
      readonly request: PlainRequest | undefined;
      /** Set if there is a `result`. */
      readonly setMembers: SetMembers | undefined;
    };

export const NO_OBJECT =
  "result: the event's data is not a JSON object, so the response has no place in it; " +
  "no call was made";

/** For one of a step's several calls: what its templates see, and the event whose data is its body. */
interface CallInput {
  readonly variables?: Scope["variables"];
  readonly body?: CloudEvent;
}

/** Compiles each call of one Subscription when it is first made. */
export class ApiCalls {
  readonly #evaluator: Evaluator;
  readonly #owner: string;
  readonly #compiled = new WeakMap<CallSpec, ApiCall>();

  constructor(evaluator: Evaluator, owner: string) {
    this.#evaluator = evaluator;
    this.#owner = owner;
  }

  of(spec: CallSpec): ApiCall {
    const apiCall = this.#compiled.get(spec) ?? new ApiCall(this.#evaluator, this.#owner, spec);
    this.#compiled.set(spec, apiCall);
    return apiCall;
  }
}

/** The `when`, `request` and `result` of one policy, compiled. */
export class ApiCall {
  readonly #evaluator: Evaluator;
  readonly #owner: string;
  readonly #when: Program<boolean> | undefined;
  readonly #request: RequestProgram | undefined;
  readonly #result: string | Program<Members> | undefined;

  constructor(evaluator: Evaluator, owner: string, { when, request, result }: CallSpec) {
    this.#evaluator = evaluator;
    this.#owner = owner;
    this.#when =
      when === undefined ? undefined : compile((compiler) => compiler.condition("when", when));
    this.#request = request && compileRequest(request);
    this.#result = typeof result === "object" ? compileResult(result) : result;
  }

  /** The value of `when`, for a step that has no call of its own to prepare. */
  async condition(event: CloudEvent, isWanted: () => boolean): Promise<Evaluation<boolean>> {
    if (this.#when === undefined) return { kind: "evaluated", result: true };
    const scope = { root: eventInput(event) };
    return this.#evaluator.evaluate(this.#when, { owner: this.#owner, scope, isWanted });
  }

  /** Does all that comes before the call. It is interrupted if `isWanted` turns false meanwhile. */
  async prepare(
    event: CloudEvent,
    isWanted: () => boolean,
    { variables, body = event }: CallInput = {},
  ): Promise<Evaluation<Preparation>> {
    const asked = { owner: this.#owner, scope: { root: inputOf(event), variables }, isWanted };

    const condition = this.#when && (await this.#evaluator.evaluate(this.#when, asked));
    if (condition && condition.kind !== "evaluated") return condition;
    if (condition?.result === false) return { kind: "evaluated", result: { isSkipped: true } };

    const setMembers = this.#result === undefined ? undefined : dataEditor(event);
    if (this.#result !== undefined && !setMembers) return { kind: "failed", message: NO_OBJECT };

    const built = this.#request && (await this.#evaluator.evaluate(this.#request, asked));
    if (built && built.kind !== "evaluated") return built;
    if (!isWanted()) return { kind: "interrupted" };
    const request = built?.result(body);
    return { kind: "evaluated", result: { isSkipped: false, request, setMembers } };
  }

  /** The event with the `result` in its data. `response` must have had its secrets removed. */
  async withResult(
    event: CloudEvent,
    setMembers: SetMembers,
    response: Response,
    limits: EventLimits,
  ): Promise<Evaluation<CloudEvent>> {
    const members = await this.membersOf(event, response);
    if (members.kind !== "evaluated") return members;
    const result = { ...event, data: setMembers(members.result) };
    const refusal = checkSize(result, limits);
    if (refusal === undefined) return { kind: "evaluated", result };
    return { kind: "failed", message: `result: with the response in it, ${refusal.message}` };
  }

  /** What the `result` sets in the data. `response` must have had its secrets removed. */
  async membersOf(
    event: CloudEvent,
    response: Response,
    variables?: Scope["variables"],
  ): Promise<Evaluation<Members>> {
    const result = this.#result;
    if (result === undefined) return { kind: "evaluated", result: [] };
    if (typeof result === "object") {
      const all = { ...variables, response: responseInput(response) };
      const scope = { root: inputOf(event), variables: all };
      return this.#evaluator.evaluate(result, { owner: this.#owner, scope });
    }
    const body = bodyAsJson(response);
    if (body.kind === "json") return { kind: "evaluated", result: [[result, body.json]] };
    return { kind: "failed", message: `result: the response's body ${body.problem}` };
  }
}

/** The calls of a `forEach` all read one event, which is then read and parsed once. */
const inputs = new WeakMap<CloudEvent, Input>();

function inputOf(event: CloudEvent): Input {
  const input = inputs.get(event) ?? eventInput(event);
  inputs.set(event, input);
  return input;
}
