import { RetentionPolicy, type StreamInfo } from "@nats-io/jetstream";
import type { JetStream } from "../jetstream.ts";
import { isWithin, type Span } from "./stretch.ts";

/** A stream that has other readers is not asked about again for this long. */
const SHARED_FOR_MS = 1_000;
/** A purge that this user has no permission for gets no answer, and holds up those that wait. */
const REFUSED_FOR_MS = 60_000;

/**
 * Removes finished events from the front of a stream in one write. An acknowledgement removes one
 * event and costs a sync, so on a slow disk those alone would set a channel's rate.
 *
 * It removes only what the acknowledgements that follow it would: events of a stream that has no
 * other consumer, all of which this replica has finished. A consumer that is made after the look
 * starts behind them.
 */
export class Front {
  readonly #jetStream: JetStream;
  readonly #stream: string;
  #nextTryMs = 0;

  constructor(jetStream: JetStream, stream: string) {
    this.#jetStream = jetStream;
    this.#stream = stream;
  }

  /** Resolves to what was removed. `finished` is asked once the stream has been looked at. */
  async cut(finished: () => Span): Promise<Span | undefined> {
    if (performance.now() < this.#nextTryMs) return undefined;
    const { config, state } = await this.#ask<StreamInfo>("INFO", {});
    if (config?.retention !== RetentionPolicy.Interest || state?.consumer_count !== 1) {
      this.#nextTryMs = performance.now() + SHARED_FOR_MS;
      return undefined;
    }

    const span = finished();
    // A purge with no sequence, or with zero, would take everything.
    if (!isWithin(span, state.first_seq) || span.to <= 1) return undefined;
    // The last is left to its acknowledgement: a purge that empties a stream costs more.
    const { success } = await this.#ask<{ success: boolean }>("PURGE", { seq: span.to });
    if (success) return span;
    if (this.#jetStream.link.connected) this.#nextTryMs = performance.now() + REFUSED_FOR_MS;
    return undefined;
  }

  /** Not through the client's manager, which would send it late, after an outage. */
  async #ask<Answer>(verb: "INFO" | "PURGE", body: object): Promise<Partial<Answer>> {
    const { link, apiPrefix } = this.#jetStream;
    const subject = `${apiPrefix}.STREAM.${verb}.${this.#stream}`;
    const answer = await link.request(subject, JSON.stringify(body));
    return typeof answer === "string" ? {} : answer.json();
  }
}
