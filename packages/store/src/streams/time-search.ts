import type { StreamInfo } from "@nats-io/jetstream";
import { getMessage } from "../nats/api-request.ts";
import type { JetStream } from "../nats/jetstream.ts";

/** The time at which `info` was read, by the server's clock, which stamps the messages. */
export function serverTimeOf({ ts }: StreamInfo): number {
  return ts === undefined ? Date.now() : Date.parse(ts);
}

/** When the first message at or after a sequence was stored. Undefined if there is none. */
export async function timeAt(
  jetStream: JetStream,
  stream: string,
  seq: number,
): Promise<number | undefined> {
  const next = await getMessage(jetStream, stream, { seq, next_by_subj: ">" });
  return next && Date.parse(next.time);
}

interface Search {
  /** Every message up to this sequence is known to be old enough. */
  readonly after?: number;
  /** Each step halves the range in doubt. With too few, the answer comes out too low. */
  readonly steps?: number;
}

/**
 * Finds the sequence up to which all messages were stored by `timeMs`, or zero. It searches by
 * bisection, since nats-server 2.10 cannot look a message up by its time.
 */
export async function storedUpTo(
  jetStream: JetStream,
  { config, state }: StreamInfo,
  timeMs: number,
  { after = state.first_seq - 1, steps = Number.POSITIVE_INFINITY }: Search = {},
): Promise<number> {
  const isOld = (time: string): boolean => Date.parse(time) <= timeMs;
  if (!isOld(state.first_ts)) return 0;
  // After a failed write the server may give no time, or the year 1, for its last message.
  if (isOld(state.last_ts) && Date.parse(state.last_ts) > 0) return state.last_seq;

  let [old, young] = [Math.max(after, 0), state.last_seq + 1];
  for (let step = 0; step < steps && young - old > 1; step++) {
    const seq = Math.floor((old + young) / 2);
    const next = await getMessage(jetStream, config.name, { seq, next_by_subj: ">" });
    if (next && isOld(next.time)) old = Math.min(next.seq, state.last_seq);
    else young = seq;
  }
  return old;
}
