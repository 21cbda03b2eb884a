import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { toJson } from "@millrace/events";
import { printable, printableJson } from "@millrace/model/text";
import { type CallReading, readCall } from "@millrace/operations/read-event";
import { listenFailure, urlOf } from "../../listening.ts";
import { print, tell } from "../../terminal/output.ts";
import { bold } from "../../terminal/style.ts";
import { eventLines } from "../output/event-text.ts";
import { requestJson, requestLines } from "../output/request-text.ts";

export interface ListenFlags {
  readonly host: string;
  readonly port: number;
  readonly count?: number;
  readonly output?: "json";
}

export async function listen({ host, port, count, output }: ListenFlags): Promise<void> {
  let heard = 0;
  const server = createServer({ maxHeaderSize: 128 * 1024 }, (request, response) => {
    void readCall(request).then((reading) => {
      if (reading.kind !== "event" && reading.kind !== "plain") {
        tell(`refused a request: ${printable(reading.message)}`);
        return response.writeHead(400, { "content-type": "text/plain" }).end(reading.message);
      }
      // A call that is not printed must not be acknowledged.
      if (heard === count) return response.writeHead(503).end();

      heard++;
      print(output ? oneLine(reading, request) : textOf(reading, request, heard));
      const isLast = heard === count;
      return response.writeHead(202).end(() => isLast && server.close().closeAllConnections());
    });
  });

  await once(server.listen(port, host), "listening").catch(listenFailure({ host, port }));
  tell(`Listening on ${urlOf(host, (server.address() as AddressInfo).port)}`);
  await once(server, "close");
}

type Heard = Extract<CallReading, { kind: "event" | "plain" }>;

function oneLine(heard: Heard, { method = "", url: path = "/" }: IncomingMessage): string {
  const json =
    heard.kind === "event" ? toJson(heard.event) : requestJson({ ...heard.content, method, path });
  return printableJson(json).replaceAll("\n", " ");
}

function textOf(heard: Heard, request: IncomingMessage, number: number): string {
  const { method = "", url: path = "/" } = request;
  const [title, lines] =
    heard.kind === "event"
      ? [`Event ${number}${path === "/" ? "" : `, at ${path}`}`, eventLines(heard.event)]
      : [`Request ${number}: ${method} ${path}`, requestLines({ ...heard.content, method, path })];
  return [bold(printable(title)), ...lines.map((line) => `  ${line}`), ""].join("\n");
}
