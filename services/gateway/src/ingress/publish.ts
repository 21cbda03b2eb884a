/** Ingress, stage 4: stores the events in JetStream, and explains why if it refuses one. */

import { ApiError } from "@millrace/api";
import { carriedHeaders, dataSettingOf } from "@millrace/events";
import {
  type Addressable,
  channelAt,
  displayName,
  isFlow,
  type ResourceName,
} from "@millrace/model";
import { causeOf, type Published, pack, type Store } from "@millrace/store";
import type { Decoded } from "./decode.ts";
import { messageIdsOf } from "./idempotency.ts";
import { receiptHeaders } from "./receipt.ts";

/** Resolves once every event is stored, to the headers that tell the producer about them. */
export async function publish(
  store: Store,
  to: Addressable,
  { events, headers, idempotencyKey }: Decoded,
  keyOwner: string | undefined,
): Promise<Record<string, string>> {
  const meta = { carried: carriedHeaders(headers), hops: 0 };
  const subject = store.layout.address(to);
  const idAt =
    idempotencyKey === undefined ? undefined : messageIdsOf(subject, idempotencyKey, keyOwner);
  const uid = channelAt(store.resources, to)?.metadata.uid;

  const results = await Promise.all(
    events.map((event, index) => {
      const message = pack(event, meta);
      return store.writer.publish({ uid, subject, message, id: idAt?.(index), isNew: true });
    }),
  );
  checkAllStored(store, to, results);
  return receiptHeaders(uid, results);
}

/** Throws for the first event that was not stored. Others of its batch may have been stored. */
export function checkAllStored(
  store: Store,
  to: ResourceName,
  results: readonly Published[],
): void {
  for (const result of results) {
    if (result.kind !== "stored") throw refusal(store, to, result);
  }
}

function refusal({ resources, sizes }: Store, to: ResourceName, result: Published): ApiError {
  const name = displayName(to);
  if (result.kind === "tooLarge") {
    const { maxBacklogBytes } = resources.settings;
    const isTighter = maxBacklogBytes > 0 && maxBacklogBytes < sizes.messageBytes;
    const setting = isTighter ? "--max-backlog-bytes" : dataSettingOf(sizes);
    return new ApiError(413, `the event is larger than ${name} can store (${setting})`);
  }
  if (result.kind === "full" && result.bound === "limit") {
    const { maxBacklog, maxBacklogBytes } = resources.settings;
    const orBytes = maxBacklogBytes > 0 ? ` or ${maxBacklogBytes} bytes (--max-backlog-bytes)` : "";
    const limit = `${maxBacklog} waiting events (--max-backlog)${orBytes}`;
    return new ApiError(429, `${name} is full, at ${limit}${isFlow(to) ? " at its entry" : ""}`);
  }
  return new ApiError(503, `${name} cannot store events right now: ${causeOf(result)}`);
}
