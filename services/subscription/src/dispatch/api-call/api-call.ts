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
  type Program,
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

const NO_OBJECT =
  "result: the event's data is not a JSON object, so the response has no place in it; " +
  "no call was made";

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

  /** Does all that comes before the call. It is interrupted if `isWanted` turns false meanwhile. */
  async prepare(event: CloudEvent, isWanted: () => boolean): Promise<Evaluation<Preparation>> {
    const asked = { owner: this.#owner, scope: { root: eventInput(event) }, isWanted };

    const condition = this.#when && (await this.#evaluator.evaluate(this.#when, asked));
    if (condition && condition.kind !== "evaluated") return condition;
    if (condition?.result === false) return { kind: "evaluated", result: { isSkipped: true } };

    const setMembers = this.#result === undefined ? undefined : dataEditor(event);
    if (this.#result !== undefined && !setMembers) return { kind: "failed", message: NO_OBJECT };

    const built = this.#request && (await this.#evaluator.evaluate(this.#request, asked));
    if (built && built.kind !== "evaluated") return built;
    if (!isWanted()) return { kind: "interrupted" };
    const request = built?.result(event);
    return { kind: "evaluated", result: { isSkipped: false, request, setMembers } };
  }

  /** The event with the `result` in its data. `response` must have had its secrets removed. */
  async withResult(
    event: CloudEvent,
    setMembers: SetMembers,
    response: Response,
    limits: EventLimits,
  ): Promise<Evaluation<CloudEvent>> {
    const members = await this.#membersOf(event, response);
    if (members.kind !== "evaluated") return members;
    const result = { ...event, data: setMembers(members.result) };
    const refusal = checkSize(result, limits);
    if (refusal === undefined) return { kind: "evaluated", result };
    return { kind: "failed", message: `result: with the response in it, ${refusal.message}` };
  }

  async #membersOf(event: CloudEvent, response: Response): Promise<Evaluation<Members>> {
    const result = this.#result ?? "";
    if (typeof result === "object") {
      const scope = { root: eventInput(event), variables: { response: responseInput(response) } };
      return this.#evaluator.evaluate(result, { owner: this.#owner, scope });
    }
    const body = bodyAsJson(response);
    if (body.kind === "json") return { kind: "evaluated", result: [[result, body.json]] };
    return { kind: "failed", message: `result: the response's body ${body.problem}` };
  }
}
