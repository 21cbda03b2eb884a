import type { Task } from "./scheduler.ts";

export interface ShopCall {
  /** Such as `reserve-a`, `undo/reserve-a`, or `done` for the flow's reply. */
  readonly name: string;
  readonly key: string;
  readonly status: number;
  /** A 500 may hide a call that has taken effect. */
  readonly tookEffect: boolean;
  readonly atMs: number;
  readonly task: Task;
}

/** The API that the flow calls. A call that has taken effect is never refused for good afterwards. */
export class Shop {
  readonly calls: ShopCall[] = [];
  readonly refused: Set<string>;
  readonly #isFlaky: () => boolean;
  readonly #random: () => number;

  constructor(refused: string[], flakiness: number, random: () => number) {
    this.refused = new Set(refused);
    this.#isFlaky = () => random() < flakiness;
    this.#random = random;
  }

  hasDone(name: string) {
    return this.calls.some((call) => call.name === name && call.tookEffect);
  }

  call(name: string, key: string, task: Task) {
    const isRefused = this.refused.has(name) && !this.hasDone(name);
    const flaky = name !== "done" && this.#isFlaky() ? this.#random() : undefined;
    const usual = isRefused ? 422 : 200;
    const status = flaky === undefined ? usual : flaky < 0.7 ? 503 : 500;
    const tookEffect = !isRefused && (flaky === undefined || flaky > 0.85);
    const call = { name, key, status, tookEffect, atMs: Date.now(), task };
    this.calls.push(call);
    task.past.add(call);
    return {
      kind: "response",
      transport: "http",
      status,
      headers: [["content-type", "application/json"]],
      body: Buffer.from(JSON.stringify({ id: name })),
      truncated: false,
    };
  }
}
