import { randomUUID } from "node:crypto";
import {
  type ActorBus,
  type Heartbeat,
  HEARTBEAT_MS,
  HEARTBEATS_UNTIL_GONE,
} from "@millrace/runtime";
import type { Retry } from "../consume/retry-records.ts";
import { UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { ConsumerAddress } from "../streams/consumers.ts";

export type DispatcherQuestion =
  /** Answered once the dispatcher's records are in history's log. */
  | { readonly kind: "flush" }
  /** Answered once the dispatcher knows every withdrawal that was stored before the question. */
  | { readonly kind: "sync" }
  /** Which of a consumer's events the dispatcher holds. Those in `wake` are first made due. */
  | {
      readonly kind: "inFlight";
      readonly consumer: ConsumerAddress;
      readonly wake?: readonly number[];
    };

/** An event that a dispatcher has pulled, and has not yet acknowledged. */
export interface HeldEvent {
  readonly sequence: number;
  /** An attempt on it is under way, or has just finished it. */
  readonly isBusy: boolean;
  readonly retry?: Retry;
}

export interface DispatcherAnswer {
  readonly replica: string;
  readonly held: readonly HeldEvent[];
}

export interface Answers {
  readonly held: readonly HeldEvent[];
  /** False if a dispatcher that seems to be alive did not answer in time. */
  readonly isUnanimous: boolean;
}

const ANSWER_MS = 750;
const GONE_AFTER_MS = HEARTBEATS_UNTIL_GONE * HEARTBEAT_MS;

/** Puts questions to all dispatchers. It follows their heartbeats, to know when all have answered. */
export class Dispatchers {
  readonly #jetStream: JetStream;
  readonly #bus: ActorBus;
  readonly #listeningSinceMs = performance.now();
  readonly #heardAtMs = new Map<string, number>();

  constructor(jetStream: JetStream, bus: ActorBus) {
    this.#jetStream = jetStream;
    this.#bus = bus;
    bus.listen<Heartbeat>(jetStream.layout.members("dispatcher"), ({ kind, member }) => {
      if (kind === "leaving") this.#heardAtMs.delete(member);
      else this.#heardAtMs.set(member, performance.now());
    });
  }

  async ask(question: DispatcherQuestion): Promise<Answers> {
    const { layout } = this.#jetStream;
    const awaited = new Set(this.#alive());
    const hasHeardAll = performance.now() - this.#listeningSinceMs > 2 * HEARTBEAT_MS;
    if (awaited.size === 0 && hasHeardAll) return { held: [], isUnanimous: true };

    const held: HeldEvent[] = [];
    const replyTo = layout.answers(randomUUID());
    await new Promise<void>((resolve) => {
      const timeout = setTimeout(finish, ANSWER_MS);
      const stopListening = this.#bus.listen<DispatcherAnswer>(replyTo, (answer) => {
        for (const event of answer.held) held.push(event);
        awaited.delete(answer.replica);
        if (awaited.size === 0) finish();
      });
      function finish(): void {
        clearTimeout(timeout);
        stopListening();
        resolve();
      }
      this.#bus.send(layout.questions, { ...question, replyTo });
    });
    return { held, isUnanimous: awaited.size === 0 };
  }

  /** Asks until every dispatcher has answered, or a silent one counts as gone. */
  async askAll(question: DispatcherQuestion): Promise<readonly HeldEvent[]> {
    const deadline = performance.now() + 2 * GONE_AFTER_MS;
    do {
      const { held, isUnanimous } = await this.ask(question);
      if (isUnanimous) return held;
    } while (performance.now() < deadline);
    throw new UnavailableError("a replica of the subscription service does not answer; try again");
  }

  #alive(): string[] {
    for (const [member, atMs] of this.#heardAtMs) {
      if (performance.now() - atMs > GONE_AFTER_MS) this.#heardAtMs.delete(member);
    }
    return [...this.#heardAtMs.keys()];
  }
}
