import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type CloudEvent, toJson } from "@millrace/events";
import { printable, printableJson } from "@millrace/model/text";
import { readEvent } from "@millrace/operations/read-event";
import { listenFailure, urlOf } from "../../listening.ts";
import { print, tell } from "../../terminal/output.ts";
import { bold } from "../../terminal/style.ts";
import { eventLines } from "../output/event-text.ts";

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

function oneLine(event: CloudEvent): string {
  return printableJson(toJson(event)).replaceAll("\n", " ");
}

function eventText(event: CloudEvent, number: number, path: string): string {
  const title = bold(`Event ${number}${path === "/" ? "" : `, at ${printable(path)}`}`);
  return [title, ...eventLines(event).map((line) => `  ${line}`), ""].join("\n");
}
