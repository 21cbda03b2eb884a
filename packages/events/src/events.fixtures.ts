import fc from "fast-check";
import {
  type CloudEvent,
  fromJson,
  fromNats,
  type HeaderList,
  type Message,
  NO_LIMITS,
  type Reading,
  toNats,
} from "./index.ts";

export const SEEDED = { seed: 20_240_229, numRuns: 400 };
export const CORE = { specversion: "1.0", id: "1", source: "/shop", type: "order" };
export const CORE_HEADERS: HeaderList = Object.entries(CORE).map(([name, value]) => [
  `ce-${name}`,
  value,
]);

export const text = (bytes: Uint8Array | undefined) => bytes && Buffer.from(bytes).toString();
export const attributesOf = (event: CloudEvent) => Object.fromEntries(event.attributes);
export const headersOf = (message: Message) => Object.fromEntries(message.headers);

/** Raw UTF-8 in a header, as Node presents it. */
export const asNodeHeader = (value: string) => Buffer.from(value).toString("latin1");

export function eventOf(reading: Reading): CloudEvent {
  if (reading.kind !== "event") throw new Error(`refused: ${reading.message}`);
  return reading.event;
}

/** The given headers come first, so they win over the core ones. */
export function binary(headers: Record<string, string>, body: string | Uint8Array = ""): Message {
  return { headers: [...Object.entries(headers), ...CORE_HEADERS], body: Buffer.from(body) };
}

/** A JSON event that ends in `members`, given as source text so that spelling can be tested. */
export function structured(members = ""): Buffer {
  const core = JSON.stringify(CORE);
  return Buffer.from(members === "" ? core : `${core.slice(0, -1)},${members}}`);
}

export const readJson = (members = "") => eventOf(fromJson(structured(members), NO_LIMITS));

/** Does to headers what nats.js does: trims them and sends them as UTF-8. */
export function overNats(event: CloudEvent, limits = NO_LIMITS): CloudEvent {
  const { headers, body } = toNats(event);
  const received: HeaderList = headers.map(([name, value]) => {
    if (/[\r\n]/.test(value)) throw new Error(`line break in ${name}`);
    return [name, Buffer.from(value.trim()).toString()];
  });
  return eventOf(fromNats({ headers: received, body }, limits));
}

const awkward = fc.constantFrom(" ", '"', "%", "%20", "%e2%82%ac", "\\", "é", "\u00a0", "\ufeff");
const legalCharacter = fc
  .string({ unit: "binary", minLength: 1, maxLength: 1 })
  .filter((character) => !/[\p{Control}\p{Noncharacter_Code_Point}]/u.test(character));
const unit = fc.oneof(awkward, legalCharacter, fc.constantFrom("a", "Z", "0", "/", ";", ","));
const anyText = fc.string({ unit });
const someText = fc.string({ unit, minLength: 1 });
const extensionName = fc.stringMatching(/^x[a-z0-9]{0,8}$/);

const contentType = fc.constantFrom(
  "application/json",
  "application/vnd.shop+json; charset=utf-8",
  'text/plain; note="50%25"',
  "text/plain; charset=utf-16",
  "application/xml",
  "application/octet-stream",
  "application/cloudevents+json",
);

const anyBytes = fc.oneof(
  fc.uint8Array(),
  fc.json({ maxDepth: 2 }).map((json) => Buffer.from(json)),
  anyText.map((value) => Buffer.from(value)),
);

/** A valid event in the JSON format, as an object. */
export const jsonEvent = fc
  .tuple(
    fc.record(
      {
        specversion: fc.constant("1.0"),
        id: someText,
        source: someText,
        type: someText,
        subject: someText,
        time: fc.constantFrom("2024-02-29T23:59:60.123456789+05:30", "1999-01-01t00:00:00.10z"),
        dataschema: fc.webUrl(),
        datacontenttype: contentType,
      },
      { requiredKeys: ["specversion", "id", "source", "type"] },
    ),
    fc.dictionary(extensionName, fc.oneof(anyText, fc.boolean(), fc.integer()), { maxKeys: 4 }),
    fc.oneof(
      fc.constant({}),
      fc.record({ data: anyText }),
      fc.record({ data: fc.jsonValue({ maxDepth: 2 }).filter((value) => value !== null) }),
      anyBytes.map((bytes) => ({ data_base64: Buffer.from(bytes).toString("base64") })),
    ),
  )
  .map(([core, extensions, data]) => ({ ...core, ...extensions, ...data }));

/** A valid binary-mode HTTP request from a peer that encodes nothing. */
export const unencodedRequest = fc
  .tuple(
    fc.dictionary(
      extensionName.map((name) => `ce-${name}`),
      fc.string({ unit: fc.constantFrom("x", " ", '"', "\\", "% ", "%20", "%c3%a9", "à", "€") }),
    ),
    contentType.filter((type) => !type.includes("cloudevents")),
    anyBytes,
  )
  .map(([extensions, type, body]) => {
    const sent = Object.entries(extensions).map(([name, value]) => [
      name,
      asNodeHeader(value.trim()),
    ]);
    return binary({ ...Object.fromEntries(sent), "content-type": type }, body);
  });

/** Text that is nearly JSON, where a parser's mistakes would be. */
export const nearJson = fc
  .tuple(
    fc.oneof(
      fc.json({ maxDepth: 3 }),
      jsonEvent.map((event) => JSON.stringify(event, null, 1)),
      fc.array(jsonEvent, { maxLength: 2 }).map((events) => JSON.stringify(events)),
    ),
    fc.nat(),
    fc.nat(2),
    fc.constantFrom("", ...'{}[]",:\\ \n\0-+.0eEu'.split("")),
  )
  .map(([json, place, removed, inserted]) => {
    const at = place % (json.length + 1);
    return Buffer.from(json.slice(0, at) + inserted + json.slice(at + removed));
  });

const arbitraryHeader = fc.tuple(
  fc.constantFrom("ce-id", "CE-X", "ce-y", "ce-", "ce-time", "Content-Type", "Millrace-Json"),
  fc.oneof(
    anyText,
    contentType,
    fc.string({ unit: fc.integer({ min: 0, max: 0xff }).map((code) => String.fromCharCode(code)) }),
    fc.constantFrom("%C0%A0", "%0a", "\ud800", "a\r\nb", "true", "-0", "7"),
    fc.constantFrom("data=implied", "data=text; typed=x,id", "data=json", "data=base64; typed="),
  ),
);

export const arbitraryMessage = fc
  .tuple(fc.array(arbitraryHeader, { maxLength: 3 }), fc.boolean(), fc.oneof(anyBytes, nearJson))
  .map(([arbitrary, hasCore, body]) => ({
    headers: hasCore ? [...arbitrary, ...CORE_HEADERS] : arbitrary,
    body,
  }));
