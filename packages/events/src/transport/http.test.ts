import { expect, test } from "vitest";
import {
  asNodeHeader,
  attributesOf,
  binary,
  CORE,
  eventOf,
  headersOf,
  overNats,
  readJson,
  structured,
  text,
} from "../events.fixtures.ts";
import { claimsToBeEvent, fromHttp, httpMode, type Message, NO_LIMITS, toHttp } from "../index.ts";

const read = (message: Message) => eventOf(fromHttp(message, NO_LIMITS));

test.each([
  [undefined, "binary"],
  ["application/json", "binary"],
  ["Application/CloudEvents+JSON; charset=utf-8", "structured"],
  ["application/cloudevents-batch+json", "batch"],
])("the content type %s means %s mode", (contentType, want) => {
  expect(httpMode(contentType)).toBe(want);
});

test.each([
  ["Content-Type", "application/cloudevents+json", true],
  ["content-type", "application/cloudevents-batch+json", true],
  ["CE-SpecVersion", "0.3", true],
  ["ce-id", "1", false],
  ["content-type", "application/json", false],
])("%s: %s claims to be an event: %s", (name, value, want) => {
  expect(claimsToBeEvent([[name, value]])).toBe(want);
});

test.each([
  ["a%20b", "a b"],
  ["a b", "a b"],
  ["%e2%82%ac%41", "€A"],
  ["%2520", "%20"],
  ["50%debit", "50%debit"],
  ["%C0%A0 %41", "%C0%A0 %41"],
  ["100% %zz %2", "100% %zz %2"],
  ['"a \\"b\\" %21"', 'a "b" !'],
  ['"a" and "b"', '"a" and "b"'],
  [asNodeHeader("voilà"), "voilà"],
  ["", ""],
])("reads the header %j as %j, and passes it on as it came", (spelling, value) => {
  const event = overNats(read(binary({ "ce-x": spelling })));
  expect(event.attributes.get("x")).toBe(value);
  expect(headersOf(toHttp(event, "binary"))["ce-x"]).toBe(spelling);
});

test.each([
  ["Latin-1", "café", "caf%C3%A9"],
  ["a space that nats.js would trim", asNodeHeader("a\u00a0"), "a%C2%A0"],
])("encodes a spelling that NATS cannot carry: %s", (_name, spelling, want) => {
  const event = overNats(read(binary({ "ce-x": spelling })));
  expect(headersOf(toHttp(event, "binary"))["ce-x"]).toBe(want);
});

test("encodes values that came as JSON, but never the content type", () => {
  const event = readJson('"x":"a \\"%/€😀","datacontenttype":"text/plain; a=\\"b\\""');
  expect(headersOf(toHttp(event, "binary"))).toMatchObject({
    "ce-x": "a%20%22%25/%E2%82%AC%F0%9F%98%80",
    "content-type": 'text/plain; a="b"',
  });
});

test("ignores the case of names, later repeats and other headers, and invents nothing", () => {
  const event = read(binary({ "CE-ID": "first", "Ce-MyExt": "7", accept: "*/*" }));
  expect(attributesOf(event)).toEqual({ ...CORE, id: "first", myext: "7" });
  expect(event.data).toBeUndefined();
});

test("passes every byte on without copying", () => {
  const message = binary({}, Uint8Array.from(Array(256).keys()));
  expect(toHttp(overNats(read(message)), "binary").body).toBe(message.body);
});

test("lets the content type decide over ce- headers", () => {
  const message = binary(
    { "content-type": "application/cloudevents+json" },
    structured('"id":"2"'),
  );
  expect(read(message).attributes.get("id")).toBe("2");
});

test("spells out the type of untyped JSON data, in binary mode only", () => {
  const event = overNats(readJson('"data":9007199254740993'));
  expect(headersOf(toHttp(event, "binary"))["content-type"]).toBe("application/json");
  expect(text(toHttp(event, "json").body)).toBe(text(structured('"data":9007199254740993')));
  expect(headersOf(toHttp(readJson('"data_base64":"e30="'), "binary"))).not.toHaveProperty(
    "content-type",
  );
});

test("does not let an event inside an event be taken for the outer one", () => {
  const inner = structured('"id":"inner"').toString();
  const event = readJson(`"datacontenttype":"application/cloudevents+json","data":${inner}`);
  const received = read(toHttp(overNats(event), "binary"));
  expect(received.attributes.get("id")).toBe("1");
  expect(text(received.data)).toBe(inner);
});

test.each<[message: Message, want: string]>([
  [{ headers: [], body: structured() }, "this is not a CloudEvent"],
  [{ headers: [["ce-specversion", "1.0"]], body: structured() }, "as the header ce-id"],
  [binary({ "ce-my-ext": "a" }), 'attribute name "my-ext"'],
  [binary({ "ce-data": "a" }), "reserved"],
  [binary({ "ce-x": "a%0Ab" }), 'must not contain "\\n"'],
  [binary({ "ce-datacontenttype": "text/plain", "content-type": "a/b" }), "use Content-Type"],
  [binary({ "content-type": "application/cloudevents-batch+json" }, "[]"), "a batch is not"],
])("refusal %# names its cause", (message, want) => {
  expect(fromHttp(message, NO_LIMITS)).toEqual({
    kind: "invalid",
    message: expect.stringContaining(want),
  });
});
