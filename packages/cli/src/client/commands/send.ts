import type { Client } from "@millrace/api";
import { type CloudEvent, toHttp, toJson } from "@millrace/events";
import { type Addressable, describeAddressableKinds, isAddressable } from "@millrace/model";
import { count, printable } from "@millrace/model/text";
import { qualifiedName, readTarget, UsageError } from "@millrace/operations";
import { print, tell } from "../../terminal/output.ts";
import { clientOf } from "../connect.ts";
import { composeEvent, type EventFlags, readEventFile } from "../input/events.ts";
import { sendToSource, type WebhookFlags } from "./send-webhook.ts";

export interface SendFlags extends WebhookFlags {
  readonly filename?: string;
}

/** Well inside a gateway's default limits on a batch. */
const BATCH_EVENTS = 100;
const BATCH_BYTES = 1024 * 1024;

export async function send(words: readonly string[], flags: SendFlags): Promise<void> {
  const to = readTarget(words, flags);
  if (to.kind === "WebhookSource") {
    if (flags.filename) {
      throw new UsageError("a webhooksource takes no events; give a body with --data @FILE");
    }
    return sendToSource({ ...to, kind: to.kind }, flags);
  }
  if (!isAddressable(to)) {
    throw new UsageError(`events are sent to ${describeAddressableKinds()}`);
  }
  const client = clientOf(flags);
  const what = await (flags.filename
    ? sendFile(client, to, flags.filename)
    : sendOne(client, to, flags));
  print(`${qualifiedName(to)} accepted ${printable(what)}`);
}

/** In binary mode, since the JSON format would lose the white space around JSON data. */
async function sendOne(client: Client, to: Addressable, flags: EventFlags): Promise<string> {
  const event = await composeEvent(flags);
  await client.publishMessage(to, toHttp(event, "binary"));
  return `event ${String(event.attributes.get("id"))}`;
}

async function sendFile(client: Client, to: Addressable, path: string): Promise<string> {
  const events = await readEventFile(path);
  let sent = 0;
  try {
    for (const batch of batchesOf(events)) {
      await client.publish(to, batch);
      sent += batch.length;
    }
  } catch (error) {
    if (sent > 0) tell(`The first ${count(sent, "event")} of ${events.length} were accepted.`);
    throw error;
  }
  return count(sent, "event");
}

function* batchesOf(events: readonly CloudEvent[]): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const event of events) {
    const json = toJson(event);
    if (batch.length === BATCH_EVENTS || (batch.length > 0 && bytes + json.length > BATCH_BYTES)) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(json);
    bytes += json.length;
  }
  if (batch.length > 0) yield batch;
}
