import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { auditOutcome } from "@millrace/api";
import { messageOf } from "@millrace/runtime";
import type { Mesh } from "@millrace/store";
import { type AuditRecord, entryOf } from "./record.ts";
import { RefusalLimiter } from "./refusal-limiter.ts";
import { requestText } from "./wording.ts";

const REFUSAL_PERIOD_MS = 60_000;
/** Together they outlast the election of a stream's leader, or a restart of NATS. */
const RETRY_DELAYS_MS = [1_000, 2_000, 4_000, 8_000, 15_000];
/** How long an answer, or the gateway's stop, waits for the trail. */
const WAIT_MS = 2_000;

/** Writes entries: first to the log, which needs no NATS, and then to the stream. */
export class Trail {
  readonly #mesh: Mesh;
  readonly #limiter = new RefusalLimiter();
  readonly #refusedTokens = new Set<string>();
  readonly #unfinished = new Set<Promise<unknown>>();
  readonly #stopping = new AbortController();
  readonly #timer: NodeJS.Timeout;

  constructor(mesh: Mesh) {
    this.#mesh = mesh;
    this.#timer = setInterval(() => void this.#endPeriod(), REFUSAL_PERIOD_MS).unref();
  }

  /** Never rejects, and resolves once the entry is stored or that proves slow. */
  async record(record: AuditRecord): Promise<void> {
    if (!record.allowed) {
      this.#refusedTokens.add(record.token);
      if (!this.#limiter.admit(record)) return;
    }
    await briefly(this.#write(record));
  }

  /** Makes `stop` wait a moment for work that will end in an entry. */
  track<Result>(work: Promise<Result>): Promise<Result> {
    const forget = (): boolean => this.#unfinished.delete(work);
    this.#unfinished.add(work);
    work.then(forget, forget);
    return work;
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#stopping.abort();
    await briefly(Promise.allSettled([...this.#unfinished, this.#endPeriod()]));
  }

  #write(record: AuditRecord): Promise<void> {
    this.#mesh.log.info({ audit: entryOf(record) }, `audit: ${lineOf(record)}`);
    return this.track(this.#store(record));
  }

  async #store(record: AuditRecord): Promise<void> {
    const { store, log } = this.#mesh;
    const { signal } = this.#stopping;
    const refusedToken = record.allowed ? undefined : record.token;
    const write = { id: randomUUID(), json: JSON.stringify(record), refusedToken };
    for (let attempt = 0; ; attempt++) {
      try {
        return await store.audit.append(write);
      } catch (error) {
        const delayMs = RETRY_DELAYS_MS[attempt];
        if (delayMs === undefined || signal.aborted) {
          // It repeats the entry, for a log that keeps only warnings.
          return log.warn(`cannot store an audit entry (${messageOf(error)}): ${lineOf(record)}`);
        }
        await sleep(delayMs, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  async #endPeriod(): Promise<void> {
    const { store, log } = this.#mesh;
    const tokens = [...this.#refusedTokens];
    this.#refusedTokens.clear();
    await Promise.all(this.#limiter.endPeriod().map((sum) => this.#write(sum)));
    for (const token of tokens) {
      await store.audit
        .trimRefusals(token)
        .catch((err: unknown) => log.debug({ err }, `cannot trim refusals: ${messageOf(err)}`));
    }
  }
}

function lineOf(record: AuditRecord): string {
  const { count, allowed } = record;
  return `${requestText(record)}: ${auditOutcome(record)}${allowed ? `, count ${count}` : ""}`;
}

function briefly(work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, sleep(WAIT_MS, undefined, { ref: false })]);
}
