import { type Binding, hasFlowControl, type Obstacle, sameRevision } from "@millrace/model";
import { bindingKey, sendToActor } from "@millrace/store";
import { DeliveryGuard } from "./guard/delivery-guard.ts";
import type { DispatchContext } from "./context.ts";
import { Delivery } from "./handlers/call.ts";
import { Fence } from "./guard/fence.ts";
import { ConsumerLoop } from "./consumer-loop.ts";
import { SinkHandler } from "./handlers/sink.ts";
import { combine } from "../observe/observer.ts";
import type { Job } from "./handlers/handler.ts";
import { Scheduler } from "./scheduling/scheduler.ts";
import { Rescheduler } from "./failure/rescheduler.ts";
import { Router } from "./handlers/router.ts";
import { hasCredentials } from "./transport/credentials.ts";
import { HealthReporter } from "../observe/health-reporter.ts";

interface GuardedLoop {
  readonly loop: ConsumerLoop;
  readonly guard: DeliveryGuard;
}

/** One Subscription's deliveries on this replica: a lane for its events, and one for its sink. */
export class SubscriptionWorker {
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #fence: Fence;
  readonly #healthReporter: HealthReporter;
  readonly #job: Job;
  readonly #scheduler: Scheduler;
  readonly #rescheduler: Rescheduler;
  readonly #events: GuardedLoop;
  #letters: GuardedLoop | undefined;
  #isDraining = false;

  constructor(context: DispatchContext, binding: Binding) {
    this.#context = context;
    this.#binding = binding;
    this.#fence = new Fence(context, binding);
    this.#healthReporter = new HealthReporter(context, binding, () => this.#obstacle);

    const consumer = context.store.consumers.ofEvents(binding.channelUid, binding.revision.uid);
    const guard = new DeliveryGuard(context, binding, this.#fence, "events");
    const observe = combine([context.observe, this.#healthReporter.observe]);
    this.#job =
      binding.subscription.kind === "Broker"
        ? new Router(context, binding, this.#fence, context.observe)
        : new Delivery(context, binding, this.#fence, observe, this.#healthReporter.openCalls);
    this.#scheduler = new Scheduler(context, consumer, guard, this.#job);
    this.#rescheduler = new Rescheduler(context, consumer, this.#fence);
    const loop = new ConsumerLoop(context, consumer, this.#scheduler, (sequence, bytes) =>
      context.store.retention.noteFinished(binding.channelUid, sequence, bytes),
    );
    this.#events = { loop, guard };
  }

  /** The sequences of the events that this replica holds. */
  get inFlight(): number[] {
    return this.#events.loop.sequences;
  }

  /** Takes up the policy that the floor asks for. {@link tick} tries again if this fails. */
  async update(): Promise<void> {
    if (this.#fence.isBehind) await this.#fence.refresh().catch(() => undefined);
    if (this.#isDraining) return;
    this.#rescheduler.follow();
    if (this.#fence.lastSeen?.action.deadLetterSink) this.#letters ??= this.#openLetters();
    for (const { guard } of this.#loops) await guard.checkSecrets();
    await this.#updateLease();
    for (const { loop } of this.#loops) loop.fill();
  }

  /** Answers `serve`, if this replica is now delivering under exactly that revision. */
  async confirm({ channel, revision }: Binding): Promise<void> {
    await this.update();
    // So that a missing secret shows by the time that the Subscription is Ready.
    await this.#healthReporter.report();
    if (sameRevision(this.#fence.lastSeen?.revision, revision)) {
      sendToActor(this.#context, { to: channel, message: { kind: "serving", revision } });
    }
  }

  tick(now: number): void {
    for (const { loop } of this.#loops) loop.tick(now);
    this.#rescheduler.follow();
    if (this.#needsLookingAfter)
      return void this.update().then(() => this.#healthReporter.report());
    for (const { loop } of this.#loops) loop.fill();
    void this.#healthReporter.report();
  }

  reconnected(): void {
    for (const { loop } of this.#loops) loop.reconnected();
  }

  /** Events that have arrived are still delivered, until {@link abandon} is called. */
  async drain(): Promise<void> {
    this.#isDraining = true;
    const drained = Promise.all(this.#loops.map(({ loop }) => loop.drain()));
    // Those that are held have nothing to finish, and those that wait in order have too much.
    const policy = this.#events.guard.lastSeen;
    if (policy ? policy.action.ordered : !this.#fence.isBehind) this.abandon();
    await drained;

    this.#context.acker.flush();
    await this.#healthReporter.report();
    await this.#context.leases.release(bindingKey(this.#binding));
  }

  /** Whatever is waiting, rather than in a call, is handed back. */
  abandon(): void {
    this.#fence.close();
  }

  /** A replica that lacks a secret leaves the lead to one that may have it. */
  async #updateLease(): Promise<void> {
    const { leases } = this.#context;
    const { leaseState, missingSecret } = this.#events.guard;
    if (missingSecret === undefined) {
      if (leaseState === "vacant") await leases.take(bindingKey(this.#binding));
    } else if (this.#scheduler.isIdle) {
      await leases.release(bindingKey(this.#binding));
    }
  }

  #openLetters(): GuardedLoop {
    const consumer = this.#context.store.consumers.ofLetters(this.#binding.revision.uid);
    const guard = new DeliveryGuard(this.#context, this.#binding, this.#fence, "letters");
    const work = new SinkHandler(this.#context, this.#binding, guard);
    return { loop: new ConsumerLoop(this.#context, consumer, work), guard };
  }

  /** False for most, and a thousand of those should cost next to nothing each second. */
  get #needsLookingAfter(): boolean {
    const route = this.#fence.lastSeen?.action;
    if (route === undefined) return this.#fence.isBehind;
    const { subscriber, reply, deadLetterSink } = route;
    const lacksSinkLoop = deadLetterSink !== undefined && this.#letters === undefined;
    return (
      lacksSinkLoop ||
      hasFlowControl(route) ||
      [subscriber, reply, deadLetterSink].some(hasCredentials)
    );
  }

  /** A replica that is leaving takes back what it said. */
  get #obstacle(): Obstacle | undefined {
    if (this.#isDraining) return undefined;
    const message = this.#loops.map(({ guard }) => guard.missingSecret).find(Boolean);
    return this.#job.obstacle ?? (message ? { reason: "MissingSecret", message } : undefined);
  }

  get #loops(): GuardedLoop[] {
    return this.#letters ? [this.#events, this.#letters] : [this.#events];
  }
}
