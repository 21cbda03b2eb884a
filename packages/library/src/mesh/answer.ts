import type { ServerResponse } from "node:http";
import { isUint8Array } from "node:util/types";
import { type Message, toHttp } from "@millrace/events";
import type { NewEvent } from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import { encodeData, toWire } from "../remote/event.ts";
import type { Answer, PlainAnswer } from "../testing-types.ts";

export function respond(response: ServerResponse, answer: Answer): void {
  const { status, headers, body } = responseFor(answer);
  response.writeHead(status, Object.fromEntries(headers)).end(body);
}

function responseFor(answer: Answer): Message & { readonly status: number } {
  if (answer === undefined) return { status: 202, ...plain({}) };
  if (isReply(answer)) return { status: 200, ...toHttp(toWire(answer), "binary") };
  if (typeof answer?.status === "number") return { status: answer.status, ...plain(answer) };
  throw new ArgumentError("a handler must return an event with a type, { status }, or nothing");
}

function isReply(answer: unknown): answer is NewEvent {
  return typeof answer === "object" && answer !== null && "type" in answer;
}

function plain({ body, headers = {} }: Omit<PlainAnswer, "status">): Message {
  const given = Object.entries(headers).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  if (body === undefined) return { headers: given, body: new Uint8Array() };
  // The test's own content type comes later, and so wins. The body is written the same either way.
  const type = contentTypeOf(body);
  return { headers: [["content-type", type], ...given], body: encodeData(body, type) };
}

function contentTypeOf(body: unknown): string {
  if (typeof body === "string") return "text/plain; charset=utf-8";
  return isUint8Array(body) ? "application/octet-stream" : "application/json";
}
