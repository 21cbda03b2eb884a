import {
  type Binding,
  finalTargetOf,
  hasFlowControl,
  type Obstacle,
  sameRevision,
} from "@millrace/model";
import { bindingKey, type InFlightMessage, sendToActor } from "@millrace/store";
import { HealthReporter } from "./observe/health-reporter.ts";
import type { DispatchContext } from "./context.ts";
import { Rescheduler } from "./failure/rescheduler.ts";
import { targetsOf } from "./guard/delivery-guard.ts";
import { Fence } from "./guard/fence.ts";
import {
  type EventConsumer,
  type OpenConsumer,
  openEventConsumer,
  openSinkConsumer,
} from "./open-consumer.ts";
import { hasCredentials } from "./transport/credentials.ts";

/**
 * Runs one Subscription's deliveries on this replica. It has a consumer loop for the events, and a
 * second one for the dead letters once the policy names a sink.
 */
export class SubscriptionWorker {
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #fence: Fence;
  readonly #health: HealthReporter;
  readonly #rescheduler: Rescheduler;
  readonly #events: EventConsumer;
  #sink: OpenConsumer | undefined;
  #isDraining = false;

  constructor(context: DispatchContext, binding: Binding) {
    this.#context = context;
    this.#binding = binding;
    this.#fence = new Fence(context, binding);
    this.#health = new HealthReporter(context, binding, () => this.#obstacle);
    this.#events = openEventConsumer(context, binding, this.#fence, this.#health);
    this.#rescheduler = new Rescheduler(context, this.#events.guard.consumer, this.#fence);
  }

  /** The events that this replica holds. */
  get inFlight(): InFlightMessage[] {
    return this.#events.loop.messages;
  }

  /** Takes up the policy that the binding names. If this fails, {@link tick} tries again. */
  async update(): Promise<void> {
    if (this.#fence.isBehind) await this.#fence.refresh().catch(() => undefined);
    if (this.#isDraining) return;
    this.#rescheduler.follow();
    if (this.#fence.lastSeen?.action.deadLetterSink) {
      this.#sink ??= openSinkConsumer(this.#context, this.#binding, this.#fence);
    }
    for (const { guard } of this.#consumers) await guard.checkSecrets();
    await this.#updateLease();
    for (const { loop } of this.#consumers) loop.pull();
  }

  /** Answers the channel actor's `serve`, if this replica now delivers under that very revision. */
  async confirm({ channel, revision }: Binding): Promise<void> {
    await this.update();
    // A missing secret must show by the time that the Subscription is Ready.
    await this.#health.report();
    if (sameRevision(this.#fence.lastSeen?.revision, revision)) {
      sendToActor(this.#context, { to: channel, message: { kind: "serving", revision } });
    }
  }

  /** Must be called about once a second. */
  tick(nowMs: number): void {
    for (const { loop } of this.#consumers) loop.tick(nowMs);
    this.#rescheduler.follow();
    if (this.#needsUpdates) return void this.update().then(() => this.#health.report());
    for (const { loop } of this.#consumers) loop.pull();
    void this.#health.report();
  }

  reconnected(): void {
    for (const { loop } of this.#consumers) loop.reconnected();
  }

  /** Pulls nothing more. Events that have arrived are still delivered, until {@link abandon}. */
  async drain(): Promise<void> {
    this.#isDraining = true;
    const drained = Promise.all(this.#consumers.map(({ loop }) => loop.drain()));
    // Nak at once if the Subscription is held or ordered. One that is held, as by a pause, has no
    // calls to finish, and an ordered queue could outlast the drain timeout.
    const policy = this.#events.guard.lastSeen;
    if (policy ? policy.action.ordered : !this.#fence.isBehind) this.abandon();
    await drained;

    this.#context.acker.flush();
    await this.#health.report();
    await this.#context.leases.release(bindingKey(this.#binding));
  }

  /** Every message that is waiting, rather than in a call, gets a nak. */
  abandon(): void {
    this.#fence.close();
  }

  /** A replica that lacks a secret or a token leaves the lease to one that may have it. */
  async #updateLease(): Promise<void> {
    const { leases } = this.#context;
    const { guard, scheduler } = this.#events;
    if (guard.missingCredential === undefined) {
      if (guard.leaseState === "vacant") await leases.take(bindingKey(this.#binding));
    } else if (scheduler.isIdle) {
      await leases.release(bindingKey(this.#binding));
    }
  }

  /** Most Subscriptions need no update each second, and a thousand of them should cost nothing. */
  get #needsUpdates(): boolean {
    const route = this.#fence.lastSeen?.action;
    if (route === undefined) return this.#fence.isBehind;
    const lacksSinkLoop = route.deadLetterSink !== undefined && this.#sink === undefined;
    const readsSecrets = [...targetsOf(route, "events"), ...targetsOf(route, "sink")].some(
      ([, target]) => hasCredentials(finalTargetOf(target)),
    );
    return lacksSinkLoop || readsSecrets || hasFlowControl(route);
  }

  /** A replica that is stopping withdraws the obstacle that it has reported. */
  get #obstacle(): Obstacle | undefined {
    if (this.#isDraining) return undefined;
    const missingCredential =
      this.#events.guard.missingCredential ?? this.#sink?.guard.missingCredential;
    return this.#events.obstacle() ?? missingCredential;
  }

  get #consumers(): OpenConsumer[] {
    return this.#sink ? [this.#events, this.#sink] : [this.#events];
  }
}
