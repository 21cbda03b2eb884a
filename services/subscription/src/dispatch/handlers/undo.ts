import type { CloudEvent } from "@millrace/events";
import type { Scope } from "@millrace/expressions";
import { type Binding, finalTargetOf } from "@millrace/model";
import type { KeptFailure, RunProgress, Undoable } from "@millrace/store";
import { type CallOutcome, CallRound, type PendingCall } from "../calls/call-round.ts";
import type { StepCaller } from "../calls/step-caller.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { finalFailure, type SendFailure } from "../failure/send-failure.ts";
import { decisionIdOf } from "../progress/progress.ts";
import { sealWhatFits } from "../progress/seal.ts";
import { continuationOf, continueLater } from "../progress/store-again.ts";
import type { DeadLetterWriter } from "../recording/dead-letter-writer.ts";
import type { HistoryRecorder } from "../recording/history-recorder.ts";
import { hasCredentials, resolveCredentials } from "../transport/credentials.ts";
import type { SendResult } from "../transport/send.ts";
import { withNote } from "../undo/start-undo.ts";
import { type UndoRoute, undoRouteOf } from "../undo/undo-routes.ts";
import type { Attempt } from "./handler.ts";

interface Parts {
  readonly context: DispatchContext;
  readonly binding: Binding;
  readonly caller: StepCaller;
  readonly deadLetters: DeadLetterWriter;
  readonly history: HistoryRecorder;
}

const GONE_ON =
  "nothing was undone, as the step has succeeded and the run may have gone on; replay it";

/** Undoes a run's finished calls, one at a time and the last first, and then fails the event. */
export class UndoHandler {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async handle(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    progress: RunProgress,
  ): Promise<SendResult> {
    const { context, binding } = this.#parts;
    const { failure, isDecided } = progress.undoing ?? {};
    if (failure && !isDecided) {
      const winner = await context.store.decisions.decide(decisionIdOf(attempt.message), "undo");
      if (winner !== "undo") return heldAfterAll(failure, progress);
    }

    const left = [...(progress.undoable ?? [])];
    let { retries } = progress;
    let hasChanged = false;
    for (let last = left.at(-1); last; last = left.at(-1)) {
      const call = this.#callFor(attempt, event, progress, last);
      const round = new CallRound(attempt, [call], retries, { atOnce: 1 });
      await round.run();
      ({ retries } = round);
      hasChanged ||= round.hasChanged;
      const { failure: failed, isComplete } = round;
      const isOver = failed
        ? await this.#storeLetter(attempt, failed, { plans: progress.plans, undoable: [last] })
        : isComplete;
      if (isOver) {
        left.pop();
        retries = undefined;
        continue;
      }
      if (!hasChanged) return { kind: "interrupted", retry: round.nextRetry };
      const next = { ...progress, undoable: left, retries, undoing: { failure, isDecided: true } };
      const sealed = sealWhatFits(context.store, attempt.message.run, next, event);
      const message = continuationOf(attempt, event, sealed);
      return continueLater(context, binding, attempt, message, "calls");
    }

    if (failure === undefined) return { kind: "accepted", isSummary: true };
    const undone = failureFrom(failure);
    return { ...undone, failure: { ...undone.failure, undo: "undone" } };
  }

  #callFor(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    { plans }: RunProgress,
    undoable: Undoable,
  ): PendingCall {
    const { context, binding, caller } = this.#parts;
    const plan = plans?.[undoable.plan];
    if (plan === undefined) throw new Error(`the undo of ${undoable.plan} has no plan`);
    const route = undoRouteOf(context.store.resources, binding.subscription, plan);
    const label = `undo ${plan.name}${undoable.index === undefined ? "" : ` item ${undoable.index}`}`;
    const key = `${undoable.key}-undo`;
    const call = {
      route,
      label,
      event,
      key,
      idempotencyKey: key,
      variables: variablesOf(undoable),
    };
    return {
      id: key,
      label,
      route,
      make: async (number): Promise<CallOutcome> => {
        const credentials = await this.#credentialsFor(route);
        if (typeof credentials !== "string")
          return caller.call({ ...attempt, credentials }, call, number);
        // The destination may be applied, or its secret put in place, before the retries run out.
        const refusal = finalFailure(
          "network",
          context.sender.addressOf(route.subscriber),
          503,
          credentials,
        );
        return caller.refuse(attempt, call, number, { ...refusal, retryable: true });
      },
    };
  }

  /** Resolves to the cause, if the undo cannot be sent. */
  async #credentialsFor(route: UndoRoute): Promise<Attempt<DecodedEvent>["credentials"] | string> {
    if (route.problem !== undefined) return route.problem;
    const target = finalTargetOf(route.subscriber);
    if (!hasCredentials(target)) return new Map();
    const resolved = await resolveCredentials(target, this.#parts.context);
    return "reason" in resolved ? resolved.message : new Map([[target, resolved]]);
  }

  /** A replay of this letter makes that one undo again. Resolves to whether it is stored. */
  async #storeLetter(
    attempt: Attempt<DecodedEvent>,
    failed: SendFailure,
    only: RunProgress,
  ): Promise<boolean> {
    const { deadLetters, history } = this.#parts;
    const outcome = {
      ...failed,
      failure: { ...failed.failure, undo: "failed" },
      progress: { ...only, undoing: { isDecided: true } },
      decision: { kind: "dead" },
    } as const;
    const key = `${attempt.message.key}-${only.undoable?.[0]?.key}`;
    const letter = await deadLetters.write(
      { ...attempt, message: { ...attempt.message, key } },
      outcome,
    );
    if (typeof letter === "number")
      history.deadUndo({ ...attempt, startedAtMs: Date.now() }, outcome, letter);
    return typeof letter === "number";
  }
}

function variablesOf({ index, item, result }: Undoable): Scope["variables"] {
  const given = Object.entries({ index: index?.toString(), item, result });
  return Object.fromEntries(given.flatMap(([name, json]) => (json ? [[name, { json }]] : [])));
}

function failureFrom({ detail, attempts, ...failure }: KeptFailure): SendFailure {
  return {
    kind: "failed",
    failure: { ...failure, detail: Buffer.from(detail, "base64") },
    retryable: false,
    attempts,
    isSummary: true,
  };
}

/** The step's decision was to go on, so undoing could refund an order that is being shipped. */
function heldAfterAll(kept: KeptFailure, progress: RunProgress): SendFailure {
  const sent = failureFrom(kept);
  return {
    ...sent,
    failure: { ...withNote(sent.failure, GONE_ON), undo: "unknown" },
    progress: { ...progress, undoing: undefined },
  };
}
