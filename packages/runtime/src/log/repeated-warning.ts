import type { Log } from "./log.ts";

const QUIET_MS = 60_000;

/** For a trouble that many events meet at once. It is logged at once, and then once a minute. */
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
