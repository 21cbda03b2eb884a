import { displayName, type ResourceName } from "@millrace/model";
import type { Log } from "@millrace/runtime";
import type { Failure } from "@millrace/store";
import { briefCause } from "../failure/send-failure.ts";
import type { Observer } from "./observer.ts";

const SUMMARY_MS = 60_000;

/** The dead letters of one Subscription since its last line in the log. */
interface Unlogged {
  readonly subscription: ResourceName;
  readonly sinceMs: number;
  count: number;
  last: Failure;
}

/**
 * Warns of dead letters where attempts are not logged one by one. A Subscription's first letter is
 * logged at once, and those that follow are added up to one line a minute.
 */
export class DeadLetterLog {
  readonly #log: Log;
  readonly #unlogged = new Map<string, Unlogged>();

  constructor(log: Log) {
    this.#log = log;
  }

  readonly observe: Observer = ({ subscription }) => {
    let failure: Failure | undefined;
    return {
      end: (outcome) => {
        if (outcome.kind === "failed") ({ failure } = outcome);
      },
      letterStored: () => failure && this.#note(subscription, failure),
    };
  };

  /** Logs the summaries that are due at `nowMs`. With no time, as at a stop, all are due. */
  flush(nowMs = Number.POSITIVE_INFINITY): void {
    for (const [key, { subscription, sinceMs, count, last }] of this.#unlogged) {
      if (nowMs - sinceMs < SUMMARY_MS) continue;
      if (count === 0) {
        this.#unlogged.delete(key);
        continue;
      }
      const letters = count === 1 ? "1 more dead letter" : `${count} more dead letters, the last`;
      this.#warn(subscription, count, letters, last);
      this.#unlogged.set(key, { subscription, sinceMs: nowMs, count: 0, last });
    }
  }

  #note(subscription: ResourceName, failure: Failure): void {
    const key = `${subscription.namespace} ${displayName(subscription)}`;
    const unlogged = this.#unlogged.get(key);
    if (unlogged) {
      unlogged.count++;
      unlogged.last = failure;
      return;
    }
    this.#warn(subscription, 1, "a dead letter", failure);
    this.#unlogged.set(key, { subscription, sinceMs: performance.now(), count: 0, last: failure });
  }

  #warn(subscription: ResourceName, count: number, letters: string, failure: Failure): void {
    const { reason, code, destination } = failure;
    this.#log.warn(
      { subscription, count, reason, code, destination },
      `${displayName(subscription)}: ${letters} from ${destination} (${briefCause(failure)}); ` +
        `see \`${deadListCommand(subscription)}\``,
    );
  }
}

/** The command that lists a Subscription's dead letters, for a hint in the log. */
export function deadListCommand({ namespace }: ResourceName): string {
  return namespace === "default" ? "millrace dead list" : `millrace dead list -n ${namespace}`;
}
