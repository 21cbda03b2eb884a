import { setTimeout as sleep } from "node:timers/promises";
import {
  ACK,
  type AckAction,
  type InFlightMessage,
  type MessageContent,
  type MessageHandler,
  NAK,
} from "@millrace/store";
import { type Observer, type Outcome, traced } from "./observe/observer.ts";
import type { DispatchContext } from "./context.ts";
import type { Decode, Decoded } from "./decode.ts";
import { decideRetry } from "./failure/decide-retry.ts";
import { isInDoubt } from "./failure/retry-schedule.ts";
import type { DeliveryGuard, Permit } from "./guard/delivery-guard.ts";
import type { Attempt, Handler } from "./handlers/handler.ts";
import type { Recorder } from "./recording/recorder.ts";
import type { Scheduler } from "./scheduling/scheduler.ts";
import type { SendResult } from "./transport/send.ts";

/** The parts that differ between a step, a Broker's router and a dead-letter sink. */
export interface Stages<Message extends Decoded> {
  readonly guard: DeliveryGuard;
  readonly scheduler: Scheduler;
  readonly decode: Decode<Message>;
  readonly handler: Handler<Message>;
  readonly recorder: Recorder<Message>;
  readonly observe: Observer;
}

const INTERRUPTED: Outcome = { kind: "interrupted" };
const RECHECK_MS = 50;

/** Takes each message of one consumer through its stages. Every delivery goes through here. */
export class AttemptRunner<Message extends Decoded> implements MessageHandler {
  readonly #context: DispatchContext;
  readonly #stages: Stages<Message>;

  constructor(context: DispatchContext, stages: Stages<Message>) {
    this.#context = context;
    this.#stages = stages;
  }

  /** The whole life of a message, from the consumer loop's pull to its acknowledgement. */
  async handle(message: InFlightMessage): Promise<AckAction> {
    const { guard, scheduler, decode, handler, recorder } = this.#stages;
    const { leaseTerm } = guard;
    // The read of earlier attempts starts now, so that it shares a round trip with the guard's.
    const loading = message.count > 1 ? recorder.loadAttempts?.(message) : undefined;

    // 1. Guard. Wait for a current policy, the end of any pause, the lease and the secrets.
    const permit = await guard.acquire();
    if (loading) await loading;
    if (permit === undefined) return NAK;
    const shortcut =
      handler.skip?.(message, permit.policy) ?? recorder.postpone?.(message, permit.policy);
    if (shortcut) return shortcut;

    // 2. Schedule. Under flow control the attempt waits for its turn, and gets a fresh permit.
    return scheduler.schedule(message, permit, leaseTerm, async (current, refundRate) => {
      // 3. Decode. A message that was removed, cancelled or erased meanwhile is not delivered.
      // No list tells of a dead letter that was erased, so a sink reads each again.
      const kept = guard.role === "sink" ? undefined : message.content;
      const content = kept ?? (await this.#reread(message));
      if (content === undefined) return ACK;
      if (guard.withdrawalOf(message)) return this.#skipIfWithdrawn(message);
      message.isBusy = true;
      const attempt = this.#begin(message, decode(message, content), current);

      // 4. Handle. Call the subscriber, route the event to Triggers, or call the sink.
      const sent = await handler.handle(attempt);
      if (sent.kind === "accepted" && sent.isSkipped) refundRate?.();

      // 5. Decide. A failure is either retried or given up.
      const outcome = this.#decide(attempt, sent);
      attempt.observation.end(outcome);
      if (this.#context.store.holds.isHeldForBackup) await this.#awaitBackup();

      // 6. Record. Store the count of attempts or the dead letter, before JetStream is told.
      const action = await recorder.record(message, attempt, outcome);
      message.isBusy = action.kind !== "nak";

      // 7. Acknowledge. The consumer loop sends this ack, nak or term.
      return action;
    });
  }

  room(inFlight: number): number | "closed" {
    const { scheduler, handler } = this.#stages;
    return scheduler.room(inFlight - (handler.waiting ?? 0));
  }

  onRedelivery(position: number): void {
    this.#stages.scheduler.onRedelivery?.(position);
  }

  /**
   * An attempt that ends during a backup stays unfinished until the copy is made. So a backup need
   * not wait for slow calls, and has their events whether or not it has their replies.
   */
  async #awaitBackup(): Promise<void> {
    const { holds } = this.#context.store;
    while (holds.isHeldForBackup && !this.#stages.guard.fence.isClosed) await sleep(RECHECK_MS);
  }

  /** While `cancel` is still deciding on a message, it waits here, where the gateway can see it. */
  async #skipIfWithdrawn(message: InFlightMessage): Promise<AckAction> {
    const { guard } = this.#stages;
    while (guard.withdrawalOf(message) === "held" && !guard.fence.isClosed) await sleep(RECHECK_MS);
    return guard.withdrawalOf(message) === "withdrawn" ? ACK : NAK;
  }

  #reread({ sequence }: InFlightMessage): Promise<MessageContent | undefined> {
    return this.#context.store.consumers.reread(this.#stages.guard.consumer, sequence);
  }

  /** Tells logs, metrics and traces that an attempt begins. */
  #begin(delivered: InFlightMessage, message: Message, permit: Permit): Attempt<Message> {
    const { guard, observe, recorder } = this.#stages;
    const number = recorder.attemptOf(delivered);
    const { policy, credentials } = permit;
    const observation = observe({
      subscription: guard.binding.subscription,
      policy,
      event: message.event,
      attempt: number,
      toSink: guard.role === "sink",
      carried: message.meta.carried,
      position: message.position,
    });
    const carried = traced(message.meta.carried, observation);
    const isOutdated = (): boolean => guard.fence.lastSeen !== policy;
    const isPermitted = (): boolean => guard.lastSeen === policy;
    return {
      message,
      number,
      startedAtMs: Date.now(),
      policy,
      credentials,
      carried,
      observation,
      isInDoubt: isInDoubt(delivered),
      isMadeDue: delivered.retry?.failedAtMs === 0,
      isOutdated,
      isPermitted,
    };
  }

  #decide(attempt: Attempt<Message>, sent: SendResult): Outcome {
    if (sent.kind !== "failed") return sent;
    // A call that we broke off ourselves, at a stop, is no failure of the subscriber's.
    if (this.#context.stopDeadline.aborted) return INTERRUPTED;
    const { handler } = this.#stages;
    const retryPolicy = handler.retryPolicy?.(attempt.policy) ?? attempt.policy.action;
    const decision = decideRetry(retryPolicy, attempt.number, sent);
    return (decision.kind === "dead" && handler.giveUp?.(attempt, sent)) || { ...sent, decision };
  }
}
