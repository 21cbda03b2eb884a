/**
 * History has two streams of its own. The log holds batches of records, and failures' responses.
 * The index holds summaries of the log, which tell a lookup which batches to read.
 */

import { DiscardPolicy, type StreamInfo } from "@nats-io/jetstream";
import { callApi } from "../nats/api-request.ts";
import { ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { HistoryStream, Layout } from "../nats/layout.ts";
import type { WantedConfig } from "../streams/reconfigure.ts";

export const HISTORY_STREAMS: readonly HistoryStream[] = ["history", "index"];

export function historyStreamConfig(layout: Layout, stream: HistoryStream): WantedConfig {
  const contents =
    stream === "history" ? (["records", "responses"] as const) : (["summaries"] as const);
  return {
    name: layout.historyStreamName(stream),
    subjects: [layout.barrier(stream), ...contents.map((each) => layout.historySubject(each))],
    discard: DiscardPolicy.Old,
  };
}

/** Undefined while history is off for want of room. */
export function historyInfoOf(
  jetStream: JetStream,
  stream: HistoryStream,
): Promise<StreamInfo | undefined> {
  const subject = `STREAM.INFO.${jetStream.layout.historyStreamName(stream)}`;
  return ignoreErrors(["streamNotFound"], callApi<StreamInfo>(jetStream, subject));
}

/** Resolves to whether either stream existed. */
export async function deleteHistoryStreams({ manager, layout }: JetStream): Promise<boolean> {
  const deletions = HISTORY_STREAMS.map((stream) =>
    ignoreErrors(["streamNotFound"], manager.streams.delete(layout.historyStreamName(stream))),
  );
  return (await Promise.all(deletions)).includes(true);
}

export function historyIsOff(refusal: string): string {
  return `history is off, as JetStream has no room for its streams (${refusal})`;
}
