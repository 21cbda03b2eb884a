import { expect, test } from "vitest";
import { responseOf } from "./nats.ts";

const CODE = "Nats-Service-Error-Code";
const ERROR = "Nats-Service-Error";
const FULL = '{"error":{"code":503,"err_code":10077,"description":"maximum"},"stream":"s","seq":0}';

test.each([
  ["an answer", {}, "ok", 200, "ok"],
  ["an error with a status", { [CODE]: "404", [ERROR]: "gone" }, "", 404, "gone"],
  ["an error with a body", { [CODE]: "409", [ERROR]: "accepted" }, "{}", 409, "{}"],
  ["an error in lower case", { [CODE.toLowerCase()]: "429" }, "", 429, ""],
  ["a code that is no status", { [CODE]: "E42" }, "", 500, ""],
  ["an error with no code", { [ERROR]: "broken" }, "", 500, "broken"],
  ["a stream's refusal", {}, FULL, 503, FULL],
  ["a service's own JSON", {}, '{"error":{"code":1}}', 200, '{"error":{"code":1}}'],
])("%s", (_name, headers, body, status, shown) => {
  const response = responseOf(Object.entries(headers), Buffer.from(body));
  expect([response.status, Buffer.from(response.body).toString()]).toEqual([status, shown]);
});

test("headers that cannot be read are the service's failure", () => {
  expect(responseOf(undefined, Buffer.of()).status).toBe(502);
});
