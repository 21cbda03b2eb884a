/*
 * JetStream answers "duplicate" whenever it remembers a message's id, and it can remember the id of
 * a message that it does not hold:
 *
 * - A server that stops inside an atomic batch finishes the batch at its next start, before it has
 *   recovered the stream's consumers. No consumer wants the messages, so it drops them.
 * - A clustered nats-server 2.10 remembers the id of a publish that it refused.
 *
 * Taking that answer for "stored" would lose the message. So without proof, the message is stored
 * again under another id.
 */

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Message } from "@millrace/events";
import { MIB } from "@millrace/model";
import { BodyBudget, messageOf } from "@millrace/runtime";
import { getMessage, headerOf } from "../nats/api.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { NatsClient } from "../nats/client.ts";
import {
  type Duplicate,
  MESSAGE_ID,
  NO_ACKNOWLEDGEMENT,
  type Published,
  publishWithId,
} from "../nats/publish.ts";

/** Whether the first copy is stored, or else why that cannot be told. */
export type Verification = boolean | Published;

/** Each further id takes another crash or refusal, so more than this means a broken server. */
const MOST_IDS = 8;
const REPLICATION_MS = 100;
const SUFFIX = /~[\w-]+$/;

/** The id that a message was first sent under. */
export function firstIdOf(id: string): string {
  return id.replace(SUFFIX, "");
}

/** Sends a message under `id`, and then under further ids for as long as a duplicate is unproven. */
export async function storeOnce(
  id: string,
  send: (id: string) => Promise<Published | Duplicate>,
  verify: (duplicate: Duplicate, id: string) => Verification | Promise<Verification>,
): Promise<Published> {
  for (let current = id, tries = 0; tries < MOST_IDS; tries++) {
    let result = await send(current);
    if (result.kind === "duplicate" && result.sequence === 0) {
      // A clustered 2.10 gives the same answer while the first copy is still being replicated.
      await sleep(REPLICATION_MS);
      result = await send(current);
    }
    if (result.kind !== "duplicate") return result;
    const verification = result.sequence > 0 && (await verify(result, current));
    if (verification === true) return { kind: "stored", sequence: result.sequence, isRepeat: true };
    if (verification !== false) return verification;
    // A later resend gets the same answer, comes to the same id, and so finds this copy.
    current = `${firstIdOf(id)}~${result.sequence || randomUUID()}`;
  }
  return NO_ACKNOWLEDGEMENT;
}

/** For a message that is never sent in a batch, where a duplicate's sequence is proof enough. */
export function publishAlone(
  client: NatsClient,
  subject: string,
  message: Message,
  id: string,
): Promise<Published> {
  return storeOnce(
    id,
    (current) => publishWithId(client, subject, message, current),
    () => true,
  );
}

/** JetStream sends a message's body along with its headers, so the reads share this much memory. */
const READ_BUDGET_BYTES = 8 * MIB;
const SMALLEST_READ_BYTES = 64 * 1024;

/** Proves a duplicate by reading the message at its sequence, which must carry the same id. */
export class DuplicateReader {
  readonly #jetStream: JetStream;
  readonly #budget = new BodyBudget(READ_BUDGET_BYTES);

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /** `wasStored` is asked about a message that is gone, as one is that was trimmed to make room. */
  verify(
    duplicate: Duplicate,
    id: string,
    bodyBytes: number,
    wasStored: () => boolean,
  ): Promise<Verification> {
    return this.#budget.during(async (reserve) => {
      await reserve(Math.max(bodyBytes, SMALLEST_READ_BYTES));
      return (await this.#read(duplicate, id)) ?? wasStored();
    });
  }

  async #read({ stream, sequence }: Duplicate, id: string): Promise<Verification | undefined> {
    try {
      const stored = await getMessage(this.#jetStream, stream, { seq: sequence });
      return stored && headerOf(stored, MESSAGE_ID) === id;
    } catch (error) {
      return { kind: "unavailable", cause: messageOf(error) };
    }
  }
}
