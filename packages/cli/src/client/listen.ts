import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import {
  type CloudEvent,
  decodeContent,
  fromHttp,
  NO_LIMITS,
  type Reading,
  toJson,
} from "@millrace/events";
import { listenFailure, urlOf } from "../listening.ts";
import { print, tell } from "../terminal/output.ts";
import { bold } from "../terminal/style.ts";
import { printable, printableJson } from "../terminal/text.ts";
import { eventLines } from "./event-text.ts";

/** No NATS server takes a larger message, so no event of a mesh is larger. */
const LARGEST_DECODED_BYTES = 64 * 1024 * 1024;

export interface ListenFlags {
  readonly host: string;
  readonly port: number;
  readonly count?: number;
  readonly output?: "json";
}

export async function listen({ host, port, count, output }: ListenFlags): Promise<void> {
  let heard = 0;
  const server = createServer({ maxHeaderSize: 128 * 1024 }, (request, response) => {
    void readEvent(request).then((reading) => {
      if (reading.kind !== "event") {
        tell(`refused a request: ${printable(reading.message)}`);
        return response.writeHead(400, { "content-type": "text/plain" }).end(reading.message);
      }
      // An event that is not printed must not be acknowledged.
      if (heard === count) return response.writeHead(503).end();

      heard++;
      print(output ? oneLine(reading.event) : eventText(reading.event, heard, request.url ?? "/"));
      const isLast = heard === count;
      return response.writeHead(202).end(() => isLast && server.close().closeAllConnections());
    });
  });

  await once(server.listen(port, host), "listening").catch(listenFailure({ host, port }));
  tell(`Listening on ${urlOf(host, (server.address() as AddressInfo).port)}`);
  await once(server, "close");
}

export async function readEvent(request: IncomingMessage): Promise<Reading> {
  const body = await buffer(request).catch(() => undefined);
  if (body === undefined) return { kind: "invalid", message: "the request was cut short" };
  const headers = Object.entries(request.headers).map(
    ([name, value]) => [name, String(value)] as const,
  );
  const decoding = decodeContent({ headers, body }, LARGEST_DECODED_BYTES);
  if (decoding.kind !== "decoded") return { kind: "invalid", message: decoding.message };
  return fromHttp(decoding.message, NO_LIMITS);
}

function oneLine(event: CloudEvent): string {
  return printableJson(toJson(event)).replaceAll("\n", " ");
}

function eventText(event: CloudEvent, number: number, path: string): string {
  const title = bold(`Event ${number}${path === "/" ? "" : `, at ${printable(path)}`}`);
  return [title, ...eventLines(event).map((line) => `  ${line}`), ""].join("\n");
}
