import type { CloudEvent } from "@millrace/events";
import { compile, type Program } from "@millrace/expressions";
import {
  arrivalsStreamIdOf,
  type Binding,
  type Listen,
  type SchedulingStep,
  schedulingSteps,
} from "@millrace/model";
import { acceptedTimeOf, pack, withAcceptedTime } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { expressionFailure } from "../failure/send-failure.ts";
import { storePatiently } from "../progress/store-again.ts";
import type { SendResult } from "../transport/send.ts";
import type { ActionHandler, Attempt } from "./handler.ts";
import { evaluateFor, stepAddressOf } from "./step-expressions.ts";

/** While a flow is being made, its Trigger can be ready before its step's Channel is there. */
const NO_STEP_RETRY = { attempts: 0, askedMs: 0, waitMs: 250, isPerCall: true };

/** Keeps each event that a `waitFor`'s Trigger hears, and wakes the runs that wait for its key. */
export class ListenHandler implements ActionHandler<Listen> {
  readonly #context: DispatchContext;
  readonly #namespace: string;
  readonly #keys = new WeakMap<Listen, Program<string>>();

  constructor({ context, binding }: { context: DispatchContext; binding: Binding }) {
    this.#context = context;
    this.#namespace = binding.subscription.namespace;
  }

  async handle(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    action: Listen,
  ): Promise<SendResult> {
    const { store } = this.#context;
    const { message } = attempt;
    const step = this.#stepOf(action);
    if (!step) return { kind: "interrupted", retry: { ...NO_STEP_RETRY, failedAtMs: Date.now() } };
    // An edit has put another step in its place, and this Trigger is about to be deleted.
    if (step.wait?.kind !== "waitFor") return { kind: "accepted", isSkipped: true };
    const key = await evaluateFor(this.#context, attempt, this.#keyOf(action), event);
    if (key.kind !== "evaluated") return expressionFailure(key, stepAddressOf(attempt));

    const acceptedAtMs = acceptedTimeOf(message.headers) ?? message.storedAtMs;
    const stored = await storePatiently(store, attempt, {
      uid: arrivalsStreamIdOf(step.flowUid),
      subject: store.arrivals.subjectOf({
        flowUid: step.flowUid,
        waitFor: step.wait,
        key: key.result,
      }),
      message: withAcceptedTime(pack(event, { carried: [], hops: 0 }), acceptedAtMs),
      id: message.key,
    });
    if (stored.kind !== "stored") return stored;
    await store.scheduled.wakeWaitingFor(step, key.result);
    return { kind: "accepted" };
  }

  #stepOf({ step: name }: Listen): SchedulingStep | undefined {
    const { resources } = this.#context.store;
    const channel = resources.get({ kind: "Channel", namespace: this.#namespace, name });
    return channel && schedulingSteps(resources).get(channel.metadata.uid);
  }

  #keyOf(action: Listen): Program<string> {
    const program =
      this.#keys.get(action) ??
      compile((compiler) => compiler.key("waitFor.eventKey", action.eventKey));
    this.#keys.set(action, program);
    return program;
  }
}
