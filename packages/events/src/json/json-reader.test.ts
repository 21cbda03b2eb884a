import { describe, expect, test } from "vitest";
import { attributesOf, CORE, eventOf, readJson, structured, text } from "../events.fixtures.ts";
import { fromHttpBatch, fromJson, NO_LIMITS } from "../index.ts";

describe("attributes", () => {
  test.each([
    ["lowers capitals", '"myExt":"A"', { myext: "A" }],
    ["reads escapes", '"\\u0078":"\\u00e9\\""', { x: 'é"' }],
    ["keeps types", '"a":false,"b":-2147483648,"c":"7"', { a: false, b: -2147483648, c: "7" }],
    ["takes a whole number with a point", '"a":3.0', { a: 3 }],
    ["takes null as unset", '"subject":null,"a":1,"a":null', {}],
    ["lets the last of repeated keys win", '"id":"2"', { id: "2" }],
    ["takes an empty extension", '"a":""', { a: "" }],
    ["takes a source that is no URI", '"source":"mein Büro"', { source: "mein Büro" }],
    ["gives constructor no meaning", '"constructor":"a"', { constructor: "a" }],
  ])("%s", (_name, members, want) => {
    expect(attributesOf(readJson(members))).toEqual({ ...CORE, ...want });
  });

  test.each([
    "2024-02-29T12:00:00Z",
    "2000-02-29t12:00:00z",
    "2016-12-31T23:59:60-00:00",
    "2024-01-01T00:00:00.123456789+05:30",
  ])("keeps the time %s", (time) => {
    expect(readJson(`"time":"${time}"`).attributes.get("time")).toBe(time);
  });

  test.each([
    "yesterday",
    "",
    "1900-02-29T12:00:00Z",
    "2024-04-31T12:00:00Z",
    "2024-01-01T24:00:00Z",
    "2024-01-01T12:00:00",
    "2024-01-01 12:00:00Z",
  ])("refuses the time %j", (time) => {
    expect(fromJson(structured(`"time":"${time}"`), NO_LIMITS)).toEqual({
      kind: "invalid",
      message: `attribute "time" must be an RFC 3339 timestamp, not "${time}"`,
    });
  });
});

test.each([
  ['"id":null', 'attribute "id" is required'],
  ['"source":""', 'attribute "source" must be a non-empty string, not ""'],
  ['"subject":""', 'attribute "subject" must be a non-empty string'],
  ['"id":7', 'attribute "id" must be a non-empty string, not 7'],
  ['"specversion":"0.3"', 'must be the string "1.0", not "0.3"'],
  ['"specversion":1.0', 'must be the string "1.0"'],
  ['"dataschema":"/order"', "must be an absolute URI"],
  ['"datacontenttype":"json"', "must be a media type"],
  ['"datacontenttype":"text/plain; a=€"', "must be a media type"],
  ['"my-ext":"a"', 'attribute name "my-ext" must consist of'],
  ['"__proto__":{"a":1}', 'attribute name "__proto__" must consist of'],
  ['"\u212a":"a"', "must consist of"],
  ['"Data":"a"', "reserved"],
  [`"${"a".repeat(256)}":1`, `"${"a".repeat(64)}"... must have at most 255`],
  ['"a":2147483648', 'send "2147483648" as a string'],
  ['"a":1.5', "32-bit integer"],
  ['"a":1.00000000000000000001', "32-bit integer"],
  ['"a":[]', "32-bit integer"],
  ['"a":"b\\nc"', 'attribute "a" must not contain "\\n"'],
  ['"a":"\\u009b"', 'must not contain "\\u{9b}"'],
  ['"a":"\\ud800"', "must not contain"],
  ['"a":"\\uffff"', "must not contain"],
  ['"data":1,"data_base64":""', "both"],
  ['"data_base64":"a b="', "standard base64"],
  ['"data_base64":"abcde"', "standard base64"],
  ['"data_base64":1234', "standard base64"],
  ['"datacontenttype":"text/plain","data":"\\ud800"', "unpaired surrogate"],
  ['"data":{"a":}', "valid JSON object"],
])("refuses %s", (members, message) => {
  expect(fromJson(structured(members), NO_LIMITS)).toEqual({
    kind: "invalid",
    message: expect.stringContaining(message),
  });
});

test.each([
  ["", undefined],
  ['"data": {"n": 9007199254740993, "m": 1.10} ', '{"n": 9007199254740993, "m": 1.10}'],
  ['"data":null', "null"],
  ['"data":"{}","datacontenttype":"Application/Shop+JSON; v=1"', '"{}"'],
  ['"data":"a\\nb","datacontenttype":"text/plain"', "a\nb"],
  ['"data":"","datacontenttype":"text/plain"', ""],
  ['"data":null,"datacontenttype":"text/plain"', undefined],
  ['"data":[1],"datacontenttype":"text/plain"', "[1]"],
  ['"data_base64":"aGk"', "hi"],
  ['"data":null,"data_base64":"aGk="', "hi"],
  ['"data":1,"data_base64":null', "1"],
])("reads the data of %j", (members, want) => {
  expect(text(readJson(members).data)).toBe(want);
});

test("skips a byte order mark", () => {
  const body = Buffer.concat([Buffer.from("\ufeff"), structured()]);
  expect(attributesOf(eventOf(fromJson(body, NO_LIMITS)))).toEqual(CORE);
});

test("refuses another encoding rather than repair it", () => {
  const body = Buffer.from(structured('"data":"é"').toString(), "latin1");
  expect(fromJson(body, NO_LIMITS)).toEqual({
    kind: "invalid",
    message: "a JSON event must be encoded in UTF-8",
  });
});

describe("a batch", () => {
  const good = structured().toString();

  test("may be empty", () => {
    expect(fromHttpBatch(Buffer.from(" [ ] "), NO_LIMITS)).toEqual({ kind: "events", events: [] });
  });

  test.each([
    [`[${good},{},${good}]`, 'event 2 of the batch: attribute "specversion" is required'],
    ["[7]", 'event 1 of the batch: a JSON event must be one valid JSON object, not "7"'],
    [`[${good},]`, "the syntax breaks after event 1"],
    [good, "a batch must be one valid JSON array"],
  ])("is refused whole: %#", (body, message) => {
    expect(fromHttpBatch(Buffer.from(body), NO_LIMITS)).toEqual({
      kind: "invalid",
      message: expect.stringContaining(message),
    });
  });
});
