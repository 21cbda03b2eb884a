import type { StreamInfo } from "@nats-io/jetstream";
import { getMessage } from "../nats/api-request.ts";
import type { JetStream } from "../nats/jetstream.ts";

/** A search of this many steps leaves at most a 64th of the messages for the next trim. */
const SEARCH_STEPS = 6;

/**
 * Finds a sequence up to which all messages are older than `ageMs`, by the server's clock. It
 * searches only after `from`, and by bisection, since nats-server 2.10 cannot look a message up by
 * its time.
 */
export async function olderUpTo(
  jetStream: JetStream,
  { config, state, ts }: StreamInfo,
  from: number,
  ageMs: number,
): Promise<number> {
  const cutoffMs = (ts === undefined ? Date.now() : Date.parse(ts)) - ageMs;
  const isOld = (time: string): boolean => Date.parse(time) <= cutoffMs;
  if (!isOld(state.first_ts)) return 0;
  // After a failed write the server may give no time, or the year 1, for its last message.
  if (isOld(state.last_ts) && Date.parse(state.last_ts) > 0) return state.last_seq;

  let [old, young] = [from, state.last_seq + 1];
  for (let step = 0; step < SEARCH_STEPS && young - old > 1; step++) {
    const seq = Math.floor((old + young) / 2);
    const next = await getMessage(jetStream, config.name, { seq, next_by_subj: ">" });
    if (next && isOld(next.time)) old = Math.min(next.seq, state.last_seq);
    else young = seq;
  }
  return old;
}
