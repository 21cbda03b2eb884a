import type { ServerResponse } from "node:http";
import type { ApiError, FailureStatus, Line, Progress } from "@millrace/api";
import type { Log } from "@millrace/runtime";
import type { FastifyReply, FastifyRequest } from "fastify";
import { toApiError } from "./failure.ts";

/** For each answer made of lines, how it tells its client of a failure. */
const failureLines = new WeakMap<ServerResponse, (failure: FailureStatus) => unknown>();

/** Ends an answer that is under way. One made of lines says why, and any other is cut off. */
export function interrupt(response: ServerResponse, failure: ApiError): void {
  const lineOf = failureLines.get(response);
  // A client that has stopped reading would keep the answer, and the work behind it, open.
  if (lineOf === undefined || response.writableNeedDrain) response.destroy();
  else if (!response.writableEnded) response.end(`${JSON.stringify(lineOf(failure.toStatus()))}\n`);
}

/** An answer made of lines of JSON, written no faster than the client reads. */
export class LineWriter<Value> {
  readonly #response: ServerResponse;

  constructor(reply: FastifyReply, failureLine: (failure: FailureStatus) => Value) {
    this.#response = reply.hijack().raw;
    failureLines.set(this.#response, failureLine);
    this.#response.writeHead(200, { "content-type": "application/json" }).flushHeaders();
  }

  get isOpen(): boolean {
    return !this.#response.destroyed && !this.#response.writableEnded;
  }

  /** Bytes that have been written but are still buffered in this process. */
  get unsentBytes(): number {
    return this.#response.writableLength;
  }

  /** Sends an empty line, because a client times out on an answer that stays silent. */
  keepAlive(): void {
    if (this.isOpen && this.unsentBytes === 0) this.#response.write("\n");
  }

  /** Queues a line, for a caller that cannot wait and keeps its own bound on `unsentBytes`. */
  push(value: Value): void {
    if (this.isOpen) this.#response.write(`${JSON.stringify(value)}\n`);
  }

  /** As `push`, for whole lines that were encoded once for many clients. */
  pushEncoded(lines: Uint8Array): void {
    if (this.isOpen) this.#response.write(lines);
  }

  onDrain(listener: () => void): void {
    this.#response.on("drain", listener);
  }

  async write(value: Value): Promise<void> {
    const response = this.#response;
    this.push(value);
    if (!this.isOpen || !response.writableNeedDrain) return;
    await new Promise<void>((resolve) => {
      const done = (): void => {
        response.off("drain", done).off("close", done);
        resolve();
      };
      response.on("drain", done).on("close", done);
    });
  }

  onClose(listener: () => void): void {
    if (this.#response.destroyed) listener();
    else this.#response.on("close", listener);
  }

  end(): void {
    this.#response.end();
  }
}

/** Lets a long-running request report its progress. */
export interface ProgressReporter {
  /** Starts a pass over this many messages. */
  begin(total: number): void;
  /** Throws if the client has disconnected, which ends the work at its next page. */
  advance(count: number): void;
}

export interface Job<Item> extends ProgressReporter {
  /** Resolves once the client is ready for more. */
  send(item: Item): Promise<void>;
}

class Abandoned extends Error {}

const PROGRESS_MS = 250;

/** Sends the work's items and progress, then its result. It stops when the client goes away. */
export async function sendLines<Item, Result>(
  reply: FastifyReply,
  log: Log,
  work: (job: Job<Item>) => Promise<Result>,
): Promise<void> {
  const writer = new LineWriter<Line<Item, Result>>(reply, (failure) => ({ failure }));
  // A failure goes no further than this function, so the audit trail must hear of it here.
  const { change }: Partial<FastifyRequest> = reply.request;
  change?.logStart(log);
  let progress: Progress = { done: 0, total: 0 };
  const ticker = setInterval(() => {
    if (writer.unsentBytes === 0) writer.push({ progress });
  }, PROGRESS_MS);
  try {
    const result = await work({
      begin: (total) => (progress = { done: 0, total }),
      advance(count) {
        if (!writer.isOpen) throw new Abandoned();
        progress = { ...progress, done: Math.min(progress.done + count, progress.total) };
      },
      send: (item) => writer.write({ item }),
    });
    await change?.end();
    writer.push({ result });
  } catch (error) {
    await change?.end({ error });
    if (error instanceof Abandoned) return;
    writer.push({ failure: toApiError(error, log, reply.request.caller).toStatus() });
  } finally {
    clearInterval(ticker);
    writer.end();
  }
}
