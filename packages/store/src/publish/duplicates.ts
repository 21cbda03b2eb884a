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
import { getMessage, headerOf } from "../nats/api-request.ts";
import type { NatsClient } from "../nats/client.ts";
import type { JetStream } from "../nats/jetstream.ts";
import {
  type Duplicate,
  ID_IN_FLIGHT,
  MESSAGE_ID,
  NO_ACKNOWLEDGEMENT,
  type Published,
  publishWithId,
} from "../nats/publish.ts";

/**
 * Whether the first copy of a message is really stored, or the failure that prevented the check.
 */
export type Verification = boolean | Published;

type Send = (id: string) => Promise<Published | Duplicate>;

/**
 * Each substitute id takes another crash or refusal, so needing more means that the server is
 * broken.
 */
const MOST_IDS = 8;
const REPLICATION_MS = 100;
const MOST_REPLICATION_WAITS = 10;
const SUFFIX = /~[\w-]+$/;

/** The id that a message was first sent under, without the suffix of a substitute id. */
export function firstIdOf(id: string): string {
  return id.replace(SUFFIX, "");
}

/**
 * Sends a message under `id`. If JetStream answers "duplicate" and `verify` finds no first copy,
 * sends the message again under a substitute id, `ID~SEQUENCE`, and so on.
 */
export async function storeOnce(
  id: string,
  send: Send,
  verify: (duplicate: Duplicate, id: string) => Verification | Promise<Verification>,
): Promise<Published> {
  for (let current = id, tries = 0; tries < MOST_IDS; tries++) {
    let result = await send(current);
    if (result === ID_IN_FLIGHT) result = await resendUntilSettled(send, current);
    if (result.kind === "duplicate" && result.sequence === 0) {
      // Sequence 0 can mean that the first copy was refused. But a clustered nats-server 2.10 also
      // gives it while the first copy is still being replicated, so wait and ask once more.
      await sleep(REPLICATION_MS);
      result = await send(current);
    }
    if (result.kind !== "duplicate") return result;
    const verification = result.sequence > 0 && (await verify(result, current));
    if (verification === true) return { kind: "stored", sequence: result.sequence, isRepeat: true };
    if (verification !== false) return verification;
    // The substitute id is made from JetStream's answer. A later resend gets the same answer, so it
    // arrives at the same id and finds this copy.
    current = `${firstIdOf(id)}~${result.sequence || randomUUID()}`;
  }
  return NO_ACKNOWLEDGEMENT;
}

/**
 * While a cluster replicates the first copy of a message, it cannot yet call a second one a
 * duplicate. It can a moment later, so two writers that race under one id both succeed.
 */
async function resendUntilSettled(send: Send, id: string): Promise<Published | Duplicate> {
  for (let waits = 1; ; waits++) {
    await sleep(REPLICATION_MS);
    const result = await send(id);
    if (result !== ID_IN_FLIGHT || waits === MOST_REPLICATION_WAITS) return result;
  }
}

/**
 * Stores a message that is never sent in an atomic batch. No crash can then have dropped the first
 * copy, so a "duplicate" that names a sequence needs no verification.
 */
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

/**
 * Asks whether a stream remembers an id. It publishes the id with a condition that always fails, so
 * JetStream stores nothing but still reports a duplicate. Do not ask a replicated stream, since a
 * cluster can remember the id of a publish that it refused.
 */
export async function findDuplicate(
  client: NatsClient,
  subject: string,
  id: string,
): Promise<Duplicate | undefined> {
  // The server checks this condition after it looks for a duplicate. A condition on the sequence
  // would not do, since the server checks that one first.
  const never = ["Nats-Expected-Last-Msg-Id", randomUUID()] as const;
  const answer = await publishWithId(client, subject, { headers: [never], body: Buffer.of() }, id);
  return answer.kind === "duplicate" ? answer : undefined;
}

/**
 * JetStream cannot return a message's headers without its body, so the reads share a memory budget.
 */
const READ_BUDGET_BYTES = 8 * MIB;
const SMALLEST_READ_BYTES = 64 * 1024;

/** Verifies a duplicate by reading the message at its sequence, which must carry the same id. */
export class DuplicateReader {
  readonly #jetStream: JetStream;
  readonly #budget = new BodyBudget(READ_BUDGET_BYTES);

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  /** If no message is at that sequence, as after a trim, `wasStored` decides the answer. */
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
