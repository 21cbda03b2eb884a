import { type ConsumerInfo, RetentionPolicy, type StreamInfo } from "@nats-io/jetstream";
import type { ConsumerAddress } from "../consumers.ts";
import type { JetStream } from "../jetstream.ts";
import { readAnswer } from "../link.ts";
import { isWithin, type Span } from "./stretch.ts";

/** Acknowledgements wait meanwhile. */
const TIMEOUT_MS = 2_000;
/** A stream that has other readers is not asked about again for this long. */
const SHARED_FOR_MS = 1_000;
/** Nor one whose purge failed. One that this user has no permission for gets no answer at all. */
const FAILED_FOR_MS = 60_000;

/**
 * Removes finished events from the front of a stream in one write. An acknowledgement removes one
 * event and costs a sync, so on a slow disk those alone would set a channel's rate.
 *
 * It removes only what the acknowledgements that follow it would: events that this replica has
 * finished, of a stream that has no other consumer. They were stored before it looks, so a consumer
 * that it does not see starts behind them.
 */
export class Front {
  readonly #jetStream: JetStream;
  readonly #consumer: ConsumerAddress;
  readonly #inHand: () => number;
  #nextTryMs = 0;

  constructor(jetStream: JetStream, consumer: ConsumerAddress, inHand: () => number) {
    this.#jetStream = jetStream;
    this.#consumer = consumer;
    this.#inHand = inHand;
  }

  /** Resolves to whether it did. */
  async cut(finished: Span): Promise<boolean> {
    // A purge up to sequence zero would take everything.
    if (finished.to <= 1 || performance.now() < this.#nextTryMs) return false;
    if (!(await this.#startsWithin(finished)) || !(await this.#isOursAlone())) return false;

    // The last is left to its acknowledgement: a purge that empties a stream costs more.
    const { success } = await this.#ask<{ success: boolean }>("STREAM.PURGE", { seq: finished.to });
    if (!success && this.#jetStream.link.connected) this.#rest(FAILED_FOR_MS);
    return success === true;
  }

  async #startsWithin(finished: Span): Promise<boolean> {
    const { config, state } = await this.#ask<StreamInfo>("STREAM.INFO");
    if (config?.retention !== RetentionPolicy.Interest || state?.consumer_count !== 1) {
      this.#rest(SHARED_FOR_MS);
      return false;
    }
    return isWithin(finished, state.first_seq) && finished.to <= state.last_seq;
  }

  /**
   * The one consumer is another's if ours was deleted during its calls. And a purge makes the server
   * forget for a whole ack wait that a retry is due, so all that is handed out must be here.
   */
  async #isOursAlone(): Promise<boolean> {
    const { consumers = [] } = await this.#ask<{ consumers: ConsumerInfo[] }>("CONSUMER.LIST");
    const [sole, ...others] = consumers;
    if (sole?.name !== this.#consumer.name || others.length > 0) return false;
    return sole.num_ack_pending <= this.#inHand();
  }

  #rest(forMs: number): void {
    this.#nextTryMs = performance.now() + forMs;
  }

  /** Not through the client's manager, whose request can outlive the connection. */
  async #ask<Answer>(verb: string, body: object = {}): Promise<Partial<Answer>> {
    const { link, apiPrefix } = this.#jetStream;
    const subject = `${apiPrefix}.${verb}.${this.#consumer.stream}`;
    const answer = await link.request(subject, JSON.stringify(body), undefined, TIMEOUT_MS);
    return typeof answer === "string" ? {} : readAnswer<Answer>(answer);
  }
}
