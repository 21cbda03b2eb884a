import { expect, test } from "vitest";
import { CORE, readJson, structured } from "../events.fixtures.ts";
import { createEvent, toJson } from "../index.ts";

test.each<[contentType: string, data: string | number[], member: string]>([
  ["application/json", '{"n": 9007199254740993}', '"data":{"n": 9007199254740993}'],
  ["application/json", '1,"id":"2"', '"data_base64":"MSwiaWQiOiIyIg=="'],
  ["application/json", [0x22, 0xff, 0x22], '"data_base64":"Iv8i"'],
  ["application/json", "\ufeff1", '"data_base64":"77u/MQ=="'],
  ["application/json", "", '"data_base64":""'],
  ["text/plain", "é\n", '"data":"é\\n"'],
  ["text/plain", "", '"data":""'],
  ["text/plain", "\ufeff1", '"data_base64":"77u/MQ=="'],
  ["text/plain", [0xff], '"data_base64":"/w=="'],
  ["text/plain; charset=utf-16le", [0x61, 0], '"data_base64":"YQA="'],
  ["image/svg+xml", "<a/>", '"data":"<a/>"'],
  ["application/octet-stream", "hi", '"data_base64":"aGk="'],
])("writes %s %j", (datacontenttype, data, member) => {
  const event = createEvent({ ...CORE, datacontenttype }, Buffer.from(data));
  expect(toJson(event)).toBe(
    structured(`"datacontenttype":"${datacontenttype}",${member}`).toString(),
  );
});

test("does not declare untyped bytes to be JSON", () => {
  const event = createEvent(CORE, Buffer.from("{}"));
  expect(JSON.parse(toJson(event))).toEqual({ ...CORE, data_base64: "e30=" });
});

test("gives up the form that data came in when new data does not fit it", () => {
  const event = readJson('"datacontenttype":"text/plain","data":[1]');
  const written = JSON.parse(toJson({ ...event, data: Buffer.from('"a"') }));
  expect(written.data_base64).toBe(btoa('"a"'));
});
