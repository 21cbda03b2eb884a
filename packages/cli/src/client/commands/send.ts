import type { Client, RunLink } from "@millrace/api";
import { type CloudEvent, toHttp, toJson } from "@millrace/events";
import { type Addressable, describeAddressableKinds, isAddressable } from "@millrace/model";
import { count, printable } from "@millrace/model/text";
import { qualifiedName, readTarget, UsageError } from "@millrace/operations";
import { print, tell } from "../../terminal/output.ts";
import { clientOf } from "../connect.ts";
import { composeEvent, type EventFlags, readEventFile } from "../input/events.ts";
import { hintAtRun } from "../output/run-hint.ts";
import { sendToSource, type WebhookFlags } from "./send-webhook.ts";

export interface SendFlags extends WebhookFlags {
  readonly filename?: string;
}

/** It has a run only if it is a single event. */
interface Sent extends RunLink {
  readonly what: string;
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
  const { what, run } = await (flags.filename
    ? sendFile(client, to, flags.filename)
    : sendOne(client, to, flags));
  print(`${qualifiedName(to)} accepted ${printable(what)}`);
  hintAtRun(run);
}

/** In binary mode, since the JSON format would lose the white space around JSON data. */
async function sendOne(client: Client, to: Addressable, flags: EventFlags): Promise<Sent> {
  const event = await composeEvent(flags);
  const { run } = await client.publishMessage(to, toHttp(event, "binary"));
  return { what: `event ${String(event.attributes.get("id"))}`, run };
}

async function sendFile(client: Client, to: Addressable, path: string): Promise<Sent> {
  const events = await readEventFile(path);
  let sent = 0;
  let last: RunLink = {};
  try {
    for (const batch of batchesOf(events)) {
      last = await client.publish(to, batch);
      sent += batch.length;
    }
  } catch (error) {
    if (sent > 0) tell(`The first ${count(sent, "event")} of ${events.length} were accepted.`);
    throw error;
  }
  return { what: count(sent, "event"), run: sent === 1 ? last.run : undefined };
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
