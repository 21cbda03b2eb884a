import type { ServerResponse } from "node:http";
import type { Line } from "@millrace/api";
import type { Log } from "@millrace/runtime";
import type { FastifyReply } from "fastify";
import { toApiError } from "./failure.ts";

/** An answer made of lines of JSON, written no faster than the client reads. */
export class LineWriter<Value> {
  readonly #response: ServerResponse;

  constructor(reply: FastifyReply) {
    this.#response = reply.hijack().raw;
    this.#response.writeHead(200, { "content-type": "application/json" }).flushHeaders();
  }

  get isOpen(): boolean {
    return !this.#response.destroyed && !this.#response.writableEnded;
  }

  async write(value: Value): Promise<void> {
    const response = this.#response;
    if (!this.isOpen || response.write(`${JSON.stringify(value)}\n`)) return;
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

/** Sends each item, then the result. The work stops when the client goes away. */
export async function sendLines<Item, Result>(
  reply: FastifyReply,
  work: AsyncIterator<Item, Result>,
  log: Log,
): Promise<void> {
  const writer = new LineWriter<Line<Item, Result>>(reply);
  try {
    while (writer.isOpen) {
      const next = await work.next();
      if (next.done) return await writer.write({ result: next.value });
      await writer.write({ item: next.value });
    }
    await work.return?.();
  } catch (error) {
    await writer.write({ failure: toApiError(error, log).toStatus() });
  } finally {
    writer.end();
  }
}
