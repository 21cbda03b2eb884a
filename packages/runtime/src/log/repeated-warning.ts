import type { Log } from "./log.ts";

const QUIET_MS = 60_000;

/** A warning that many events can cause at once. It is logged at most once a minute. */
export class RepeatedWarning {
  readonly #log: Log;
  #loggedAtMs = Number.NEGATIVE_INFINITY;

  constructor(log: Log) {
    this.#log = log;
  }

  warn(message: string, fields: object = {}): void {
    if (performance.now() - this.#loggedAtMs < QUIET_MS) return;
    this.#loggedAtMs = performance.now();
    this.#log.warn(fields, message);
  }
}
