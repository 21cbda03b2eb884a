import type { AuditRecord } from "./record.ts";

const TARGETS_PER_VERB = 5;

/** The refusals of one token and one verb in the current period. */
interface Refusals {
  /** By target. Each is the latest repeat, with the number of repeats so far. */
  readonly repeats: Map<string, AuditRecord | undefined>;
  /** Likewise, for all further targets together. */
  others?: AuditRecord;
}

/**
 * Bounds the entries that refusals make in one period, whatever their number. Tokens come from a file
 * and verbs from the route table, so a caller controls only the targets, and those are limited.
 */
export class RefusalLimiter {
  readonly #refusals = new Map<string, Refusals>();

  /** Whether the refusal gets an entry of its own. If not, it is counted for `endPeriod`. */
  admit(record: AuditRecord): boolean {
    const { token, verb, target } = record;
    const key = `${verb} ${token}`;
    const refusals: Refusals = this.#refusals.get(key) ?? { repeats: new Map() };
    this.#refusals.set(key, refusals);

    const { repeats } = refusals;
    if (repeats.has(target)) {
      repeats.set(target, counted(record, repeats.get(target)));
      return false;
    }
    if (repeats.size === TARGETS_PER_VERB) {
      refusals.others = counted({ ...record, target: "*", namespaces: [] }, refusals.others);
      return false;
    }
    repeats.set(target, undefined);
    return true;
  }

  /** Starts a new period, and returns the entries that sum up what the last one held back. */
  endPeriod(): AuditRecord[] {
    const sums = [...this.#refusals.values()].flatMap(({ repeats, others }) => [
      ...repeats.values(),
      others,
    ]);
    this.#refusals.clear();
    return sums.filter((sum) => sum !== undefined);
  }
}

/** The requests that a sum stands for may have had different filters, so it names none. */
function counted(latest: AuditRecord, sum: AuditRecord | undefined): AuditRecord {
  return { ...latest, filter: undefined, requests: (sum?.requests ?? 0) + 1 };
}
