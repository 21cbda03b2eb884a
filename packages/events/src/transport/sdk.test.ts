import { CloudEvent, HTTP } from "cloudevents";
import { describe, expect, test } from "vitest";
import { attributesOf, CORE, eventOf, headersOf, overNats } from "../events.fixtures.ts";
import { createEvent, fromHttp, NO_LIMITS, toHttp } from "../index.ts";

const attributes = { ...CORE, time: "2024-01-02T03:04:05.678Z", subject: "a/b", region: "north" };
const allBytes = Uint8Array.from(Array(256).keys());
const payloads = [
  { datacontenttype: "application/json", data: { a: ["é"] }, bytes: Buffer.from('{"a":["é"]}') },
  { datacontenttype: "text/plain", data: "héllo", bytes: Buffer.from("héllo") },
  { datacontenttype: "application/octet-stream", data: allBytes, bytes: Buffer.from(allBytes) },
];

describe.each([
  { format: "binary", write: HTTP.binary },
  { format: "json", write: HTTP.structured },
] as const)("the cloudevents SDK, format $format", ({ format, write }) => {
  test.each(payloads)("writes $datacontenttype for us", ({ datacontenttype, data, bytes }) => {
    const sent = write(new CloudEvent<unknown>({ ...attributes, datacontenttype, data }));
    const headers = Object.entries(sent.headers as Record<string, string>);
    const body = Buffer.from(sent.body as string | Uint8Array);
    const event = eventOf(fromHttp({ headers, body }, NO_LIMITS));
    expect(attributesOf(event)).toEqual({ ...attributes, datacontenttype });
    expect(event.data).toEqual(bytes);
  });

  test.each(payloads)("reads our $datacontenttype", ({ datacontenttype, data, bytes }) => {
    const sent = toHttp(overNats(createEvent({ ...attributes, datacontenttype }, bytes)), format);
    const isBytes = data instanceof Uint8Array;
    const body = isBytes && format === "binary" ? sent.body : Buffer.from(sent.body).toString();
    const received = HTTP.toEvent({ headers: headersOf(sent), body }) as CloudEvent<Uint8Array>;
    expect(received).toMatchObject({ ...attributes, datacontenttype });
    // The SDK decodes base64 into an array of wider integers.
    expect(isBytes ? Uint8Array.from(received.data!) : received.data).toEqual(data);
  });
});
