import { createHmac, hash, timingSafeEqual } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { HeaderList, Message } from "@millrace/events";
import { ownerOfStreamId } from "@millrace/model";
import type { Resources } from "../kv/resources.ts";
import { headerValue } from "../nats/headers.ts";
import { originOf, withOrigin } from "./envelope.ts";
import { type RunProgress, sealedProgressOf } from "./progress.ts";

/** Holds a run's id. In a channel, a space and a signature follow it. */
export const RUN = "Millrace-Run";
const RUN_ID = /^(?<tag>[\da-f]{12}r?)-(?<sequence>[1-9]\d{0,14})$/;
const SIGNATURE_LENGTH = 11;
const SEAL_BYTES = 16;

/** Where a message is stored in a channel. */
export interface Position {
  readonly stream: string;
  readonly sequence: number;
}

/** The id of the run that the message at this position begins. */
export function runAt({ stream, sequence }: Position): string {
  return `${tagOf(stream)}-${sequence}`;
}

function tagOf(stream: string): string {
  const start = stream.slice(0, 8) + stream.slice(9, 13);
  return ownerOfStreamId(stream) === stream ? start : `${start}r`;
}

export function isRunId(text: string): boolean {
  return RUN_ID.test(text);
}

/** Reverses {@link runAt}. Undefined if the run began in none of these streams. */
export function startOf(run: string, streams: readonly string[]): Position | undefined {
  const { tag, sequence } = RUN_ID.exec(run)?.groups ?? {};
  const stream = streams.find((each) => tagOf(each) === tag);
  return stream === undefined ? undefined : { stream, sequence: Number(sequence) };
}

/**
 * Tells which run a stored event belongs to. A run is one accepted event and all that follows from
 * it. An event from a producer begins a run, whose id comes from the event's position. An event that
 * Millrace passes on carries that id in a header.
 *
 * A NATS producer can write any header, and on the same subjects. So the header is signed, with a
 * secret that is kept with the resources, and counts only beside the message id that it was made for.
 */
export class Runs {
  readonly #resources: Pick<Resources, "runSecret">;

  constructor(resources: Pick<Resources, "runSecret">) {
    this.#resources = resources;
  }

  /** Marks a message that Millrace itself stores under the message id `id`, as part of a run. */
  passOn(message: Message, id: string, run: string | undefined): Message {
    const { headers, body } = withOrigin(message, id);
    if (run === undefined) return { headers, body };
    return { headers: [...headers, [RUN, `${run} ${this.#sign(id, run)}`]], body };
  }

  of(stream: string, message: { sequence: number; headers: HeaderList | undefined }): string {
    return this.#carriedBy(message.headers ?? []) ?? runAt({ stream, sequence: message.sequence });
  }

  /** Progress names requests that Millrace will make with its credentials, so it is signed too. */
  seal(run: string, progress: RunProgress): Uint8Array {
    const packed = deflateRawSync(JSON.stringify(progress));
    return Buffer.concat([this.#sealOf(run, packed), packed]);
  }

  /** Undefined unless the message has progress that was sealed for this run. */
  progressOf(run: string, message: Message): RunProgress | undefined {
    const sealed = sealedProgressOf(message);
    if (sealed === undefined || sealed.length <= SEAL_BYTES) return undefined;
    const packed = sealed.subarray(SEAL_BYTES);
    if (!timingSafeEqual(sealed.subarray(0, SEAL_BYTES), this.#sealOf(run, packed)))
      return undefined;
    return JSON.parse(inflateRawSync(packed).toString()) as RunProgress;
  }

  #sealOf(run: string, packed: Uint8Array): Buffer {
    const hmac = createHmac("sha256", this.#resources.runSecret);
    return hmac.update(`${run} `).update(packed).digest().subarray(0, SEAL_BYTES);
  }

  #carriedBy(headers: HeaderList): string | undefined {
    const text = headerValue(headers, RUN);
    const id = text && originOf(headers);
    if (!text || !id) return undefined;
    const run = text.slice(0, -SIGNATURE_LENGTH - 1);
    return text.endsWith(this.#sign(id, run)) ? run : undefined;
  }

  #sign(id: string, run: string): string {
    const signed = `${id} ${run} ${this.#resources.runSecret}`;
    return hash("sha256", signed, "base64url").slice(0, SIGNATURE_LENGTH);
  }
}
