import { describe, expect, test } from "vitest";
import {
  attributesOf,
  binary,
  CORE,
  CORE_HEADERS,
  eventOf,
  headersOf,
  overNats,
  readJson,
  structured,
  text,
} from "../events.fixtures.ts";
import { fromNats, type HeaderList, type Message, NO_LIMITS, toJson, toNats } from "../index.ts";

const read = (message: Message) => eventOf(fromNats(message, NO_LIMITS));

test.each<[name: string, headers: HeaderList]>([
  ["no headers", []],
  ["unrelated headers", [["Nats-Msg-Id", "7"]]],
  [
    "its content type, and the headers of another event",
    [
      ["ce-specversion", "1.0"],
      ["ce-id", "other"],
      ["content-type", "application/cloudevents+json; charset=utf-8"],
    ],
  ],
  ["its content type", [["Content-Type", "Application/CloudEvents+json"]]],
])("reads a JSON event with %s", (_name, headers) => {
  expect(attributesOf(read({ headers, body: structured() }))).toEqual(CORE);
});

test.each([
  [{ "ce-datacontenttype": "text/plain;%20a=b", "Content-Type": "a/b" }, "text/plain; a=b"],
  [{ "Content-Type": "text/plain; a=%20" }, "text/plain; a=%20"],
  [{ "ce-datacontenttype": "application/cloudevents+json" }, "application/cloudevents+json"],
])("takes the content type of a binary event from %j", (headers, datacontenttype) => {
  const event = overNats(read(binary(headers, structured('"id":"2"'))));
  expect(attributesOf(event)).toEqual({ ...CORE, datacontenttype });
});

test("says what is missing from binary mode", () => {
  expect(fromNats({ headers: [["ce-id", "1"]], body: Buffer.from("hi") }, NO_LIMITS)).toEqual({
    kind: "invalid",
    message: 'binary mode needs the header "ce-specversion: 1.0"',
  });
});

test("writes binary mode", () => {
  const message = toNats(readJson('"datacontenttype":"text/plain","data":"hi"'));
  expect(message.headers).toEqual([...CORE_HEADERS, ["ce-datacontenttype", "text/plain"]]);
  expect(text(message.body)).toBe("hi");
});

test("tells NATS subscribers that untyped data is JSON", () => {
  expect(headersOf(toNats(readJson('"data":1')))["ce-datacontenttype"]).toBe("application/json");
});

describe("Millrace-Json", () => {
  // Streams hold these values, so a change here is a change of the stored format.
  test.each([
    ['"a":"true"', undefined],
    ['"datacontenttype":"application/json","data":{}', undefined],
    ['"data_base64":"aGk="', undefined],
    ['"a":true,"b":"7","c":-7', "typed=a,c"],
    ['"data":null', "data=implied"],
    ['"a":0,"data":{}', "data=implied; typed=a"],
    ['"data_base64":""', "data=base64"],
    ['"datacontenttype":"text/plain","data":""', "data=text"],
    ['"datacontenttype":"image/png","data":"hi"', "data=text"],
    ['"datacontenttype":"text/plain","data":[1]', "data=json"],
    ['"datacontenttype":"application/json","data_base64":"e30="', "data=base64"],
  ])("for %s is %s", (members, want) => {
    const event = readJson(members);
    expect(headersOf(toNats(event))["Millrace-Json"]).toBe(want);
    expect(toJson(overNats(event))).toBe(text(structured(members)));
  });

  test.each(["", "{]", "data=other", "data=implied", "typed=id,a,b,c,missing,__proto__"])(
    "is ignored when it says %j",
    (note) => {
      const headers = { "ce-a": "007", "ce-b": "1.0", "ce-c": "yes", "content-type": "text/plain" };
      expect(read(binary({ ...headers, "Millrace-Json": note }, "1"))).toEqual(
        read(binary(headers, "1")),
      );
    },
  );

  test("cannot turn JSON data into a string", () => {
    const headers = { "content-type": "application/json", "Millrace-Json": "data=text" };
    const written = Buffer.from(toJson(read(binary(headers, "{}"))));
    expect(text(read({ headers: [], body: written }).data)).toBe("{}");
  });
});
