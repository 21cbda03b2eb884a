import {
  type Activity,
  displayName,
  equalJson,
  type FailedCall,
  type Failing,
  type Binding,
  type Obstacle,
  type Revision,
  timestamp,
} from "@millrace/model";
import { coalesce } from "@millrace/runtime";
import { type Failure } from "@millrace/store";
import { isOld, type HealthUpdate, withHealthUpdate } from "./health-update.ts";
import type { DispatchContext } from "../context.ts";
import type { Observer, Outcome } from "./observer.ts";
import { type OpenCall, OpenCalls } from "./open-calls.ts";
import { briefCause } from "../failure/send-failure.ts";

/** Failed attempts with no success between them. */
interface Streak {
  readonly revision: Revision;
  readonly since: Date;
  readonly length: number;
  readonly last: Failure;
  readonly lastTime: Date;
  readonly isRetrying: boolean;
}

/** A subscriber "keeps failing" after this many in a row, or when a retry has waited this long. */
const FAILURES = 3;
const PATIENCE_MS = 5_000;
/** How often a Subscription that is marked as failing is asked whether any event still waits. */
const IDLE_CHECK_MS = 5_000;

/** Watches one Subscription's attempts on this replica, and stores what its status needs of them. */
export class HealthReporter {
  readonly openCalls = new OpenCalls();
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #obstacle: () => Obstacle | undefined;
  #latest: Streak | "success" | undefined;
  /** Old news is not stored again, as another replica may have seen better since. */
  #isNews = false;
  #reportedHanging: OpenCall | undefined;
  #idleCheckedMs = 0;
  #stopped = 0;

  constructor(context: DispatchContext, binding: Binding, obstacle: () => Obstacle | undefined) {
    this.#obstacle = obstacle;
    this.#context = context;
    this.#binding = binding;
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
    if (this.#isNews || this.#stopped > 0 || this.#obstacle()) return true;
    if (this.#newlyHanging) return true;
    const stored = this.#context.store.resources.activityAt(this.#binding.revision.uid);
    return stored?.obstacle !== undefined || this.#isIdleCheckDue(stored);
  }

  /** Calls that time out again and again are failing. To call them hanging too would flicker. */
  get #newlyHanging(): OpenCall | undefined {
    if (this.#streak?.last.reason === "timeout") return undefined;
    const call = this.openCalls.hanging(Date.now());
    return call === this.#reportedHanging ? undefined : call;
  }

  get #streak(): Streak | undefined {
    return typeof this.#latest === "object" ? this.#latest : undefined;
  }

  #isIdleCheckDue(stored: Activity | undefined): boolean {
    if (stored?.failing === undefined || !this.openCalls.isEmpty) return false;
    const nowMs = Date.now();
    return isOld(stored.failing, nowMs) && nowMs - this.#idleCheckedMs >= IDLE_CHECK_MS;
  }

  async #checkIdle(): Promise<HealthUpdate["idle"]> {
    this.#idleCheckedMs = Date.now();
    const { channelUid, revision } = this.#binding;
    const consumer = await this.#context.store.consumers.get(channelUid, revision.uid);
    if (consumer?.backlog !== 0) return undefined;
    return { last: this.#streak && lastCallOf(this.#streak) };
  }

  #note(revision: Revision, outcome: Outcome): void {
    if (outcome.kind === "interrupted") return;
    if (outcome.kind === "accepted") {
      this.#latest = "success";
      if (outcome.endedEarly) this.#stopped++;
    } else {
      const { failure: last, decision } = outcome;
      // These are the event's fault, and nobody was called.
      if (last.reason === "malformed" || last.reason === "loop") return;
      const lastTime = new Date();
      const { since, length } = this.#streak ?? { since: lastTime, length: 0 };
      const isRetrying = decision.kind === "retry";
      this.#latest = { revision, since, length: length + 1, last, lastTime, isRetrying };
    }
    this.#isNews = true;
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

  async #store(): Promise<void> {
    const { store, leases } = this.#context;
    const subscription = store.resources.get(this.#binding.subscription);
    const { uid } = this.#binding.revision;
    if (subscription?.metadata.uid !== uid) return;

    // The write is a compare-and-set on this, so it fails if another replica has news meanwhile.
    const stored = store.resources.activityOf(subscription);
    const idle = this.#isIdleCheckDue(stored) ? await this.#checkIdle() : undefined;
    const [latest, stopped, hanging] = [this.#latest, this.#stopped, this.#newlyHanging];
    const news = this.#isNews ? assessCalls(latest, stored) : undefined;
    const calls = hanging ? this.#describeHanging(hanging) : news;
    const update = { replica: leases.replica, calls, idle, obstacle: this.#obstacle(), stopped };
    const now = timestamp(new Date());
    const activity = withHealthUpdate(stored ?? {}, update, (each) => leases.isGone(each), now);
    if (!equalJson(activity, stored ?? {}))
      await store.resources.writeActivity(uid, activity, stored);
    this.#logChange(stored ?? {}, activity);

    this.#stopped -= stopped;
    if (calls && latest === this.#latest) this.#isNews = false;
    if (hanging) this.#reportedHanging = hanging;
  }

  #describeHanging({ target, startMs }: OpenCall): Failing {
    const destination = this.#context.sender.addressOf(target);
    return {
      revision: this.#binding.revision,
      isHanging: true,
      message: `calls to ${destination} get no answer`,
      since: timestamp(new Date(startMs)),
      last: { destination, cause: "no answer", time: timestamp(new Date()) },
    };
  }
}

function assessCalls(
  latest: Streak | "success" | undefined,
  stored: Activity | undefined,
): HealthUpdate["calls"] {
  if (latest === undefined) return undefined;
  if (latest === "success") return "succeeding";
  const { revision, since, length, last, isRetrying } = latest;
  const hasLasted = isRetrying && Date.now() - since.getTime() >= PATIENCE_MS;
  // With no success since the stored failures, one more is no fluke.
  const goesOn = (stored?.failing ?? stored?.lastFailure) !== undefined;
  if (length < FAILURES && !hasLasted && !goesOn) return undefined;
  const message = `calls to ${last.destination} keep failing (${briefCause(last)})`;
  return { revision, message, since: timestamp(since), last: lastCallOf(latest) };
}

function lastCallOf({ last, lastTime }: Streak): FailedCall {
  return { destination: last.destination, cause: briefCause(last), time: timestamp(lastTime) };
}
