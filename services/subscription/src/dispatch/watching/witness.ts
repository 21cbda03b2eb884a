import {
  type Activity,
  displayName,
  equalJson,
  type Floor,
  type Obstacle,
  type Revision,
  sameRevision,
  timestamp,
} from "@millrace/model";
import { type Failure, shared } from "@millrace/store";
import { type Sighting, withSighting } from "./activity.ts";
import type { Depot } from "../depot.ts";
import type { Observer, Outcome } from "./observer.ts";
import { briefCause } from "../calling/verdict.ts";

/** Failed attempts with no success between them. */
interface Streak {
  readonly revision: Revision;
  readonly since: Date;
  readonly length: number;
  readonly last: Failure;
  readonly isRetrying: boolean;
}

/** A subscriber "keeps failing" after this many in a row, or when a retry has waited this long. */
const FAILURES = 3;
const PATIENCE_MS = 5_000;

/** Watches one Subscription's attempts on this replica, and stores what its status needs of them. */
export class Witness {
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #obstacle: () => Obstacle | undefined;
  #latest: Streak | "success" | undefined;
  /** Old news is not stored again, as another replica may have seen better since. */
  #isNews = false;
  #stopped = 0;

  constructor(depot: Depot, floor: Floor, obstacle: () => Obstacle | undefined) {
    this.#obstacle = obstacle;
    this.#depot = depot;
    this.#floor = floor;
  }

  readonly observe: Observer = ({ policy }) => ({
    end: (outcome) => this.#note(policy.revision, outcome),
  });

  /** Writes only if something has changed. What it fails to store goes with the next report. */
  report(): Promise<void> | undefined {
    return this.#hasSomethingToSay ? this.#report() : undefined;
  }

  readonly #report = shared(() => this.#store().catch(() => undefined));

  /** Asked each second of every Subscription, and nearly always false of an idle one. */
  get #hasSomethingToSay(): boolean {
    if (this.#isNews || this.#stopped > 0 || this.#obstacle()) return true;
    return this.#depot.store.resources.activityAt(this.#floor.revision.uid)?.obstacle !== undefined;
  }

  #note(revision: Revision, outcome: Outcome): void {
    if (outcome.kind === "interrupted") return;
    if (outcome.kind === "taken") {
      this.#latest = "success";
      if (outcome.endedEarly) this.#stopped++;
    } else {
      const { failure: last, verdict } = outcome;
      // These are the event's fault, and nobody was called.
      if (last.reason === "malformed" || last.reason === "loop") return;
      const before = this.#latest;
      const goesOn = typeof before === "object" && sameRevision(before.revision, revision);
      const { since, length } = goesOn ? before : { since: new Date(), length: 0 };
      const isRetrying = verdict.kind === "retry";
      this.#latest = { revision, since, length: length + 1, last, isRetrying };
    }
    this.#isNews = true;
  }

  /** Single attempts are logged only on request, but a change of state always is. */
  #logChange(before: Activity, after: Activity): void {
    const { subscription } = this.#floor;
    const [was, is] = [before, after].map(({ obstacle, failing }) => obstacle ?? failing);
    if (is && is.since !== was?.since) {
      this.#depot.log.warn({ subscription }, `${displayName(subscription)}: ${is.message}`);
    } else if (was && !is) {
      this.#depot.log.info({ subscription }, `${displayName(subscription)} is delivering again`);
    }
  }

  async #store(): Promise<void> {
    const { store, leads } = this.#depot;
    const subscription = store.resources.get(this.#floor.subscription);
    const { uid } = this.#floor.revision;
    if (subscription?.metadata.uid !== uid) return;

    const [latest, stopped] = [this.#latest, this.#stopped];
    const calls = this.#isNews ? judgeCalls(latest) : undefined;
    const sighting = {
      replica: leads.replica,
      calls,
      obstacle: this.#obstacle(),
      stopped,
    };
    const stored = store.resources.activityOf(subscription);
    const now = timestamp(new Date());
    const activity = withSighting(stored ?? {}, sighting, (each) => leads.isGone(each), now);
    if (!equalJson(activity, stored ?? {}))
      await store.resources.writeActivity(uid, activity, stored);
    this.#logChange(stored ?? {}, activity);

    this.#stopped -= stopped;
    if (calls && latest === this.#latest) this.#isNews = false;
  }
}

function judgeCalls(latest: Streak | "success" | undefined): Sighting["calls"] {
  if (latest === undefined) return undefined;
  if (latest === "success") return "succeeding";
  const { revision, since, length, last, isRetrying } = latest;
  const hasLasted = isRetrying && Date.now() - since.getTime() >= PATIENCE_MS;
  if (length < FAILURES && !hasLasted) return undefined;
  const message = `calls to ${last.destination} keep failing (${briefCause(last)})`;
  return { revision, message, since: timestamp(since) };
}
