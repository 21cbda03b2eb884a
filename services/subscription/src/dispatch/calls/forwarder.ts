import { type CloudEvent, carriedHeaders } from "@millrace/events";
import { type Binding, finalTargetOf, type Route } from "@millrace/model";
import { pack, type RunProgress } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { finalFailure } from "../failure/send-failure.ts";
import type { Attempt } from "../handlers/handler.ts";
import type { OpenCalls } from "../observe/open-calls.ts";
import { decisionIdOf, forNextStep } from "../progress/progress.ts";
import { seal, tooMuchProgress } from "../progress/seal.ts";
import { leakedSecret } from "../transport/redact.ts";
import {
  type Accepted,
  ignoringBody,
  type SendRequest,
  type SendResult,
} from "../transport/send.ts";
import { yieldToUndo } from "../undo/start-undo.ts";

/** Ends a step that has succeeded, by sending an event on to the action's `reply` if it has one. */
export class Forwarder {
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #openCalls: OpenCalls;

  constructor(context: DispatchContext, binding: Binding, openCalls: OpenCalls) {
    this.#context = context;
    this.#binding = binding;
    this.#openCalls = openCalls;
  }

  /** `done` is the outcome if that succeeds. */
  passOn(
    attempt: Attempt<DecodedEvent>,
    done: Accepted,
    event: CloudEvent,
    progress = attempt.message.progress,
  ): Promise<SendResult> | SendResult {
    if (progress === undefined) return this.#send(attempt, done, event, undefined);
    return this.#passOnWithProgress(attempt, done, event, progress);
  }

  /** If there is something to undo, a repeat of this delivery could fail, and only one may win. */
  async #passOnWithProgress(
    attempt: Attempt<DecodedEvent>,
    done: Accepted,
    event: CloudEvent,
    progress: RunProgress,
  ): Promise<SendResult> {
    const { store, sender } = this.#context;
    const { message, policy } = attempt;
    const { reply } = policy.action;
    const next = policy.feedsStep && forNextStep(progress, policy.needsRunStart === true);
    const sealed = next ? seal(store, message.run, next, event) : undefined;
    if (next && !sealed && reply) {
      return { ...tooMuchProgress(sender.addressOf(reply)), progress, effect: "known" };
    }

    if (progress.undoable && (await store.decisions.decide(decisionIdOf(message), "on")) !== "on") {
      return yieldToUndo(this.#context, this.#binding, attempt, progress);
    }
    // A crash can leave a letter of a run that went on. Its replay must not become a second run, with
    // keys and decisions of its own, which could undo the calls that the first relies on.
    const key = progress.undoable && policy.feedsStep ? decisionIdOf(message) : message.key;
    const sent = await this.#send(
      { ...attempt, message: { ...message, key } },
      done,
      event,
      sealed,
    );
    if (sent.kind !== "failed") return sent;
    // A final refusal by the flow's `reply` shows that the run has not gone on, so it is decided anew.
    const isRefused = sent.effect === "known";
    const decisionId = isRefused ? `${decisionIdOf(message)}-refused` : progress.decisionId;
    return { ...sent, progress: { ...progress, decisionId }, effect: "known" };
  }

  #send(
    attempt: Attempt<DecodedEvent>,
    done: Accepted,
    event: CloudEvent,
    progress: Uint8Array | undefined,
  ): Promise<SendResult> | SendResult {
    const { sender } = this.#context;
    const { action } = attempt.policy;
    if (action.reply === undefined) return done;
    const onward = this.#requestFor(attempt, event, done, progress);
    if (action.kind === "route") {
      const leaked = secretLeakedInto(onward, attempt, action);
      if (leaked !== undefined) {
        const why = `the answer holds the secret "${leaked}"`;
        return finalFailure("reply", sender.addressOf(action.subscriber), 502, why);
      }
    }

    const options = ignoringBody(this.#binding.subscription.namespace);
    return sender.send(action.reply, onward, options).then((forwarded) => {
      if (forwarded.kind === "accepted") return withOutputsOf(forwarded, done);
      if (forwarded.kind === "interrupted") return forwarded;
      if (forwarded.failure.reason === "expression") return forwarded;
      return { ...forwarded, failure: { ...forwarded.failure, reason: "reply" } };
    });
  }

  #requestFor(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    { response }: Accepted,
    progress: Uint8Array | undefined,
  ): SendRequest {
    const { message, policy, observation } = attempt;
    // The first of each header wins: this attempt's trace context, then what the step sent back,
    // and then what the step dropped, which goes on regardless.
    const carried = carriedHeaders([
      ...(observation.traceContext ?? []),
      ...(response?.headers ?? []),
      ...attempt.carried,
    ]);
    return {
      event,
      meta: { carried, hops: message.meta.hops + 1, progress },
      run: message.run,
      key: `${message.key}-reply`,
      idempotencyKey: `${message.idempotencyKey}-reply`,
      route: policy.action,
      credentials: attempt.credentials,
      isOutdated: attempt.isOutdated,
      // To stop now, for a pause or a lost lease, would repeat the subscriber's finished call.
      isPermitted: () => true,
      owner: policy.revision.uid,
      openCalls: this.#openCalls,
    };
  }
}

function withOutputsOf({ outputs }: Accepted, done: Accepted): Accepted {
  if (outputs === undefined) return done;
  // Field by field, since a spread would be slow on this path, which every reply takes.
  const { response, isSkipped, isSummary } = done;
  const all = done.outputs?.concat(outputs) ?? outputs;
  return { kind: "accepted", response, isSkipped, isSummary, outputs: all };
}

/** The name of a secret that the subscriber was sent, and has put into its reply. */
function secretLeakedInto(
  reply: SendRequest,
  { credentials, message, carried }: Attempt<DecodedEvent>,
  { subscriber }: Route,
): string | undefined {
  const own = credentials.get(finalTargetOf(subscriber));
  if (own === undefined || own.secrets.length === 0 || !message.event) return undefined;
  const { hops } = reply.meta;
  return leakedSecret(
    own,
    pack(reply.event, { carried: reply.meta.carried, hops }),
    pack(message.event, { carried, hops }),
  );
}
