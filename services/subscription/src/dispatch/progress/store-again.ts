/** Lets a step store an event for itself again, when it has more to do later. */

import { setTimeout as sleep } from "node:timers/promises";
import type { CloudEvent, Message } from "@millrace/events";
import type { Binding } from "@millrace/model";
import { asContinuation, type ChannelWrite, pack, type Store } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { finalFailure, type SendFailure } from "../failure/send-failure.ts";
import type { Attempt } from "../handlers/handler.ts";
import type { Interrupted, SendResult } from "../transport/send.ts";

const FIRST_WAIT_MS = 20;
const LONGEST_WAIT_MS = 1_000;

/** The event as its step will have it back. That is no further hop, and its keys stay the same. */
export function continuationOf(
  { message }: Attempt<DecodedEvent>,
  event: CloudEvent,
  progress: Uint8Array | undefined,
): Message {
  const { carried, hops } = message.meta;
  const packed = pack(event, { carried, hops, key: message.idempotencyKey, progress });
  return asContinuation(packed, message.key);
}

/** Waits while NATS is away or storage is short, since neither is the event's fault. */
export async function storePatiently(
  { writer, runs }: Pick<Store, "writer" | "runs">,
  attempt: Attempt<DecodedEvent>,
  write: ChannelWrite & { readonly id: string },
): Promise<{ readonly kind: "stored"; readonly sequence: number } | Interrupted | SendFailure> {
  const message = runs.passOn(write.message, write.id, attempt.message.run);
  for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
    const result = await writer.publish({ ...write, message });
    if (result.kind === "stored") return result;
    if (result.kind === "tooLarge") {
      return finalFailure("status", `nats:${write.subject}`, 413, "the event is too large to keep");
    }
    if (attempt.isOutdated()) return { kind: "interrupted" };
    await sleep(waitMs);
  }
}

/** Ends this delivery by storing the next one. `purpose` tells its id from that of any other. */
export async function continueLater(
  { store }: DispatchContext,
  { channelUid, revision }: Binding,
  attempt: Attempt<DecodedEvent>,
  message: Message,
  purpose: `${"calls" | "undo" | "late-undo"}${string}`,
): Promise<SendResult> {
  const stored = await storePatiently(store, attempt, {
    uid: channelUid,
    subject: store.layout.replay(channelUid, revision.uid),
    message,
    id: `${attempt.message.ownKey}-${purpose}`,
    bypassesLimit: true,
  });
  if (stored.kind !== "stored") return stored;
  const outputs = [{ stream: channelUid, sequence: stored.sequence }];
  return { kind: "accepted", outputs, deferral: { kind: "continued" }, isSummary: true };
}
