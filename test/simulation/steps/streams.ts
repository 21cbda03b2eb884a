import type { Message } from "@millrace/events";
import type { Retry } from "../../../packages/store/src/index.ts";
import { Layout } from "../../../packages/store/src/nats/layout.ts";
import type { Task } from "./scheduler.ts";

export const LAYOUT = new Layout("m");

export interface Stored extends Message {
  readonly subject: string;
  readonly sequence: number;
  readonly storedAtMs: number;
  /** The past of the task that stored it. */
  readonly past: Set<object>;
  /** It is acknowledged, or removed. */
  isGone: boolean;
  readonly deliveries: Task[];
  redeliverAtMs: number;
  retry?: Retry;
}

/** Every stream, in memory. Nothing is thrown away, so that the invariants can read it all. */
export class Streams {
  readonly #streams = new Map<string, Stored[]>();
  readonly #ids = new Map<string, number>();

  all(stream: string) {
    if (!this.#streams.has(stream)) this.#streams.set(stream, []);
    return this.#streams.get(stream)!;
  }

  held(stream: string) {
    return this.all(stream).filter(({ isGone }) => !isGone);
  }

  add(stream: string, subject: string, { headers, body }: Message, id?: string, task?: Task) {
    const first = this.#ids.get(`${stream} ${id}`);
    if (id && first) return { kind: "stored", sequence: first, isRepeat: true };
    const sequence = this.all(stream).length + 1;
    this.#ids.set(`${stream} ${id}`, sequence);
    this.all(stream).push({
      subject,
      sequence,
      headers: id ? [...headers, ["Nats-Msg-Id", id]] : headers,
      body,
      storedAtMs: Date.now(),
      past: new Set(task?.past),
      isGone: false,
      deliveries: [],
      redeliverAtMs: 0,
    });
    return { kind: "stored", sequence };
  }

  /** As when the dedupe window has passed. */
  forgetIds() {
    this.#ids.clear();
  }

  /** Answers the requests that the store's own classes for waits make of JetStream. */
  answer(subject: string, body: string | Uint8Array) {
    if (!subject.startsWith("api.")) return this.#decide(subject, body as Uint8Array);
    const name = subject.split(".").at(-1)!;
    const stream = LAYOUT.channelUidOf(name) ?? "decisions";
    const held = this.held(stream);
    if (subject.includes(".INFO.")) {
      const state = {
        messages: held.length,
        first_seq: held[0]?.sequence,
        last_seq: this.all(stream).length,
      };
      return { type: "info", state };
    }

    const { seq, next_by_subj: next, last_by_subj: last } = JSON.parse(body as string);
    const found = last
      ? held.findLast((each) => each.subject === last)
      : held.find((each) =>
          next ? each.subject === next && each.sequence >= seq : each.sequence === seq,
        );
    if (found === undefined)
      return { error: { code: 404, err_code: 10_037, description: "no message found" } };
    if (subject.includes(".DELETE.")) found.isGone = true;
    return { type: "message", message: asApiMessage(found) };
  }

  #decide(subject: string, body: Uint8Array) {
    const isTaken = this.all("decisions").some((each) => each.subject === subject);
    if (isTaken) return { error: { err_code: 10_071, description: "wrong last sequence" } };
    return { seq: this.add("decisions", subject, { headers: [], body }).sequence };
  }
}

function asApiMessage({ subject, sequence, storedAtMs, headers, body }: Stored) {
  const block = ["NATS/1.0", ...headers.map(([name, value]) => `${name}: ${value}`)].join("\r\n");
  return {
    subject,
    seq: sequence,
    time: new Date(storedAtMs).toISOString(),
    hdrs: Buffer.from(block).toString("base64"),
    data: Buffer.from(body).toString("base64"),
  };
}
