import { expect, test } from "vitest";
import type { PlainRequest } from "../transport/call.ts";
import { requestText } from "./request-text.ts";

function linesOf(request: Partial<PlainRequest>, body: string) {
  const empty = { method: "POST", path: "", query: "", headers: [] } as const;
  const whole = { ...empty, ...request, body: Buffer.from(body) };
  return requestText("http://api.test/", whole).split("\n");
}

const HIDDEN = ["Authorization", "X-Functions-Key", "api_key", "accessKeyId", "key", "password"];
const SHOWN = [
  "Idempotency-Key",
  "idempotencyKey",
  "partitionkey",
  "author",
  "keyword",
  "shipping",
];

test.for([...HIDDEN.map((name) => [name, "[hidden]"]), ...SHOWN.map((name) => [name, "value"])])(
  "the value of %s is shown as %s in every place",
  ([name, shown]) => {
    const parameters = `a=1&${name}=value&b=2`;

    expect(linesOf({ query: parameters, headers: [[name, "value"]] }, parameters)).toEqual([
      `POST http://api.test/?a=1&${name}=${shown}&b=2`,
      `${name}: ${shown}`,
      "",
      `a=1&${name}=${shown}&b=2`,
    ]);
    expect(linesOf({}, `{"${name}":"value"}`).at(-1)).toBe(`{"${name}":"${shown}"}`);
  },
);

test.for([
  ['{"auth": {"a": [1, "},"]}, "n": 1.10}', '{"auth":"[hidden]", "n": 1.10}'],
  ['[{"user": {"pin": 1234}}, "token"]', '[{"user": {"pin":"[hidden]"}}, "token"]'],
  [String.raw`{"note": "\"token\": 1"}`, String.raw`{"note": "\"token\": 1"}`],
  [`{"token": "${"x,".repeat(9_000)}"}`, '{"token":"[hidden]"…'],
  ["user%5Bpass%5D=value", "user%5Bpass%5D=[hidden]"],
  ["the key = a word", "the key = a word"],
])("body %# hides only what a credential's name holds", ([body, shown]) => {
  expect(linesOf({}, body).at(-1)).toBe(shown);
});
