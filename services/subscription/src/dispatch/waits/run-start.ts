import { allChannels, perEdition, streamIdOf } from "@millrace/model";
import { runAt, type Store, startOf } from "@millrace/store";
import type { DecodedEvent } from "../decode.ts";

const streamsIn = perEdition((catalog) =>
  allChannels(catalog).flatMap((channel) => [channel.metadata.uid, streamIdOf(channel)]),
);

/** When a run's first event was accepted. If that one is no longer kept, this message's time stands in. */
export async function runStartOf(
  { resources, channels }: Store,
  channelUid: string,
  { run, sequence, storedAtMs }: DecodedEvent,
): Promise<number> {
  if (run === runAt({ stream: channelUid, sequence })) return storedAtMs;
  const start = startOf(run, streamsIn(resources));
  const first = start && (await channels.get(start.stream, start.sequence));
  return Math.min(first?.storedAtMs ?? storedAtMs, storedAtMs);
}
