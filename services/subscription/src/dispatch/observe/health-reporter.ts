import { withoutValues } from "@millrace/expressions";
import {
  type Activity,
  type Binding,
  type DeadReason,
  displayName,
  equalJson,
  type Failing,
  type Obstacle,
  type Revision,
  timestamp,
} from "@millrace/model";
import { coalesce } from "@millrace/runtime";
import type { DispatchContext } from "../context.ts";
import {
  assessStreak,
  describeStreak,
  extendStreak,
  lastCallOf,
  type Streak,
} from "./failure-streak.ts";
import { type HealthUpdate, isOld, withHealthUpdate } from "./health-update.ts";
import type { Observer, Outcome } from "./observer.ts";
import { type OpenCall, OpenCalls } from "./open-calls.ts";

/** How often a Subscription that is marked as failing is asked whether any event still waits. */
const IDLE_CHECK_MS = 5_000;

const NOT_THE_SUBSCRIBERS_FAULT: ReadonlySet<DeadReason> = new Set([
  "malformed",
  "loop",
  "expression",
]);

/** Watches one Subscription's attempts on this replica, and stores what its status needs of them. */
export class HealthReporter {
  /** These are apart, or a subscriber's successes would hide a reply address that hangs. */
  readonly openCalls = { subscriber: new OpenCalls(), reply: new OpenCalls() };
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #obstacle: () => Obstacle | undefined;
  #latest: Streak | "success" | undefined;
  /** What has been stored once is not stored again, as another replica may have seen better since. */
  #isUnreported = false;
  #reportedHanging: OpenCall | undefined;
  #idleCheckedMs = 0;
  #stopped = 0;
  #filterErrors: HealthUpdate["filterErrors"];

  constructor(context: DispatchContext, binding: Binding, obstacle: () => Obstacle | undefined) {
    this.#context = context;
    this.#binding = binding;
    this.#obstacle = obstacle;
  }

  readonly observe: Observer = ({ policy }) => ({
    end: (outcome) => this.#note(policy.revision, outcome),
  });

  /** Writes only if something has changed. What it fails to store goes with the next report. */
  report(): Promise<void> | undefined {
    return this.#hasSomethingToSay ? this.#report() : undefined;
  }

  readonly #report = coalesce(() => this.#store().catch(() => undefined));

  /** Asked each second of every Subscription, and nearly always false of an idle one. */
  get #hasSomethingToSay(): boolean {
    if (this.#isUnreported || this.#stopped > 0 || this.#filterErrors || this.#obstacle())
      return true;
    const stored = this.#stored;
    if (stored?.obstacle || stored?.failing?.disputedAt) return true;
    return this.#hangingToReport(stored) !== undefined || this.#isIdleCheckDue(stored);
  }

  get #stored(): Activity | undefined {
    return this.#context.store.resources.activityAt(this.#binding.revision.uid);
  }

  get #streak(): Streak | undefined {
    return typeof this.#latest === "object" ? this.#latest : undefined;
  }

  #note(revision: Revision, outcome: Outcome): void {
    if (outcome.kind === "interrupted" || outcome.isSummary) return;
    if (outcome.kind === "accepted") {
      if (outcome.filterError !== undefined) {
        const count = (this.#filterErrors?.count ?? 0) + 1;
        // `erase` cannot reach a status, so none may hold an event's data.
        this.#filterErrors = { count, lastMessage: withoutValues(outcome.filterError) };
      }
      if (outcome.isSkipped) return;
      this.#latest = "success";
      if (outcome.endedEarly) this.#stopped++;
    } else {
      const { failure, decision } = outcome;
      if (NOT_THE_SUBSCRIBERS_FAULT.has(failure.reason)) return;
      const attempt = { revision, last: failure, isRetrying: decision.kind === "retry" };
      this.#latest = extendStreak(this.#streak, attempt, this.#stored, new Date());
    }
    this.#isUnreported = true;
  }

  #hangingToReport(stored: Activity | undefined): OpenCall | undefined {
    // Calls that time out again and again are failing. To call them hanging too would flicker.
    if (stored?.failing && this.#streak?.last.reason === "timeout") return undefined;
    const { subscriber, reply } = this.openCalls;
    const call = subscriber.hanging(Date.now()) ?? reply.hanging(Date.now());
    return call !== this.#reportedHanging || stored?.failing?.disputedAt ? call : undefined;
  }

  #isIdleCheckDue(stored: Activity | undefined): boolean {
    const { subscriber, reply } = this.openCalls;
    if (stored?.failing === undefined || !subscriber.isEmpty || !reply.isEmpty) return false;
    const nowMs = Date.now();
    return isOld(stored.failing, nowMs) && nowMs - this.#idleCheckedMs >= IDLE_CHECK_MS;
  }

  async #isBacklogEmpty(): Promise<boolean> {
    const { channelUid, revision } = this.#binding;
    const consumer = await this.#context.store.consumers.get(channelUid, revision.uid);
    return consumer?.backlog === 0;
  }

  async #checkIdle(): Promise<HealthUpdate["idle"]> {
    this.#idleCheckedMs = Date.now();
    if (!(await this.#isBacklogEmpty())) return undefined;
    return { last: this.#streak && lastCallOf(this.#streak) };
  }

  /** What this replica's latest attempts say of the subscriber, if they say anything yet. */
  async #assess(
    latest: Streak | "success" | undefined,
    stored: Activity | undefined,
  ): Promise<HealthUpdate["calls"]> {
    if (!this.#isUnreported || latest === undefined) return undefined;
    if (latest === "success") return "succeeding";
    const assessment = assessStreak(latest, stored, Date.now());
    if (assessment === "tooEarly") return undefined;
    if (assessment === "failingIfWaiting" && (await this.#isBacklogEmpty())) {
      // The retry has succeeded on another replica.
      if (latest === this.#latest) [this.#latest, this.#isUnreported] = [undefined, false];
      return undefined;
    }
    return { ...describeStreak(latest), replica: this.#context.leases.replica };
  }

  #describeHanging({ target, startMs }: OpenCall): Failing {
    const destination = this.#context.sender.addressOf(target);
    return {
      revision: this.#binding.revision,
      replica: this.#context.leases.replica,
      isHanging: true,
      message: `calls to ${destination} get no answer`,
      since: timestamp(new Date(startMs)),
      last: { destination, cause: "no answer", time: timestamp(new Date()) },
    };
  }

  async #store(): Promise<void> {
    const { store, leases } = this.#context;
    const subscription = store.resources.get(this.#binding.subscription);
    const { uid } = this.#binding.revision;
    if (subscription?.metadata.uid !== uid) return;

    // The write is a compare-and-set on this, so it fails if another replica has news meanwhile.
    const stored = store.resources.activityOf(subscription);
    const idle = this.#isIdleCheckDue(stored) ? await this.#checkIdle() : undefined;
    const [latest, stopped, hanging] = [this.#latest, this.#stopped, this.#hangingToReport(stored)];
    const filterErrors = this.#filterErrors;
    const calls = hanging ? this.#describeHanging(hanging) : await this.#assess(latest, stored);
    const update = {
      replica: leases.replica,
      calls,
      idle,
      obstacle: this.#obstacle(),
      stopped,
      filterErrors,
    };
    const now = timestamp(new Date());
    const activity = withHealthUpdate(stored ?? {}, update, (each) => leases.isGone(each), now);
    if (!equalJson(activity, stored ?? {})) {
      await store.resources.writeActivity(uid, activity, stored);
    }
    this.#logChange(stored ?? {}, activity);

    this.#stopped -= stopped;
    if (filterErrors && this.#filterErrors) {
      const count = this.#filterErrors.count - filterErrors.count;
      this.#filterErrors = count > 0 ? { ...this.#filterErrors, count } : undefined;
    }
    if (calls && latest === this.#latest) this.#isUnreported = false;
    if (hanging) this.#reportedHanging = hanging;
  }

  /** Single attempts are logged only on request, but a change of state always is. */
  #logChange(before: Activity, after: Activity): void {
    const { subscription } = this.#binding;
    const [was, is] = [before, after].map(({ obstacle, failing }) => obstacle ?? failing);
    if (is && is.since !== was?.since) {
      this.#context.log.warn({ subscription }, `${displayName(subscription)}: ${is.message}`);
    } else if (was && !is && !after.lastFailure) {
      this.#context.log.info({ subscription }, `${displayName(subscription)} is delivering again`);
    }
  }
}
