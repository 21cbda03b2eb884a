import { type CloudEvent, type HeaderList, NO_BODY } from "@millrace/events";
import { type Binding, type Conduct, finalTargetOf, MIB, type Route } from "@millrace/model";
import { BodyBudget } from "@millrace/runtime";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import type { Attempt } from "../handlers/handler.ts";
import type { OpenCalls } from "../observe/open-calls.ts";
import { reads } from "../progress/progress.ts";
import { type PlainRequest, type Response, UNWANTED_BODY_BYTES } from "../transport/call.ts";
import { redactResponse } from "../transport/redact.ts";
import type { Accepted, SendRequest, SendResult } from "../transport/send.ts";

export type Answered = Exclude<SendResult, Accepted> | (Accepted & { readonly response: Response });

const REPLY_BUDGET_BYTES = 16 * MIB;
/** What `result` sees if the event was stored in the mesh, which gives no answer. */
export const STORED: Response = {
  kind: "response",
  transport: "nats",
  status: 202,
  headers: [],
  body: NO_BODY,
  truncated: false,
};

/** Builds and sends one Subscription's requests to its subscribers. */
export class Requests {
  readonly headers: HeaderList;
  /** Each Subscription has its own, so that one's large replies keep no other waiting. */
  readonly replyBudget = new BodyBudget(REPLY_BUDGET_BYTES);
  readonly #context: DispatchContext;
  readonly #openCalls: OpenCalls;

  constructor(context: DispatchContext, { subscription }: Binding, openCalls: OpenCalls) {
    this.#context = context;
    this.#openCalls = openCalls;
    this.headers = [
      ["prefer", "reply"],
      ["kn-namespace", subscription.namespace],
    ];
  }

  of(
    attempt: Attempt<DecodedEvent>,
    route: Conduct,
    event: CloudEvent,
    plain?: PlainRequest,
  ): SendRequest {
    const { message, policy, credentials, carried, isOutdated } = attempt;
    return {
      event,
      plain,
      meta: { carried, hops: message.meta.hops + 1 },
      run: message.run,
      key: message.key,
      idempotencyKey: message.idempotencyKey,
      route,
      credentials,
      isOutdated,
      isPermitted: attempt.isPermitted,
      owner: policy.revision.uid,
      openCalls: this.#openCalls,
    };
  }

  /** A call whose answer is no reply. Its body is read only if a `result` or an `undo` needs it. */
  async callForResponse(route: Route, request: SendRequest): Promise<Answered> {
    const { sender, store } = this.#context;
    const needsBody = route.result !== undefined || reads(route.undo, "$result");
    const called = await this.replyBudget.during((reserve) =>
      sender.send(route.subscriber, request, {
        headers: this.headers,
        bodyLimit: () => (needsBody ? store.sizes.dataBytes : UNWANTED_BODY_BYTES),
        needsBody,
        reserve,
        statuses: route.statuses,
      }),
    );
    if (called.kind !== "accepted") return called;
    const { response = STORED } = called;
    const credentials = request.credentials.get(finalTargetOf(route.subscriber));
    return { ...called, response: needsBody ? redactResponse(response, credentials) : response };
  }
}
