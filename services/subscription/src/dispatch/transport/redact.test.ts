import fc from "fast-check";
import { expect, test } from "vitest";
import type { Response } from "./call.ts";
import { type ResolvedCredentials, resolveCredentials } from "./credentials.ts";
import { leakedSecret, redact, redactResponse } from "./redact.ts";
import { bodyAsJson } from "./response-body.ts";

function holding(value: string): ResolvedCredentials {
  const target = { kind: "http", url: "http://api.test" } as const;
  return { target, headers: [], signingKeys: [], secrets: [["token", value]] };
}

function responseOf(body: string, type = "application/json"): Response {
  const message = { headers: [["content-type", type]] as const, body: Buffer.from(body) };
  return { kind: "response", transport: "http", status: 200, truncated: false, ...message };
}

const redacted = (text: string, credentials: ResolvedCredentials) =>
  Buffer.from(redact(Buffer.from(text), [credentials])).toString();

test.for([
  ["abc+defg=", String.raw`abc\u002Bdefg\u003d`],
  ["abc+def/g=", String.raw`abc%2bdef\/g\u003D`],
  ["abc%41def+", String.raw`abc%41def\u002b`],
  ["abc%41def+", "abc%41def%2B"],
  [String.raw`ab\ncd"ef`, String.raw`ab\\ncd\"ef`],
  [String.raw`ab\ncd ef`, String.raw`ab\ncd%20ef`],
  ["pässword😀", String.raw`p\u00e4ssword\uD83D\ude00`],
  ["pässword😀", "p%C3%a4ssword😀"],
])("%s is found as %s", ([value, spelling]) => {
  const text = String.raw`é\u00e9%20 ${spelling} \n${spelling}`;

  expect(redacted(text, holding(value))).toBe(String.raw`é\u00e9%20 [secret] \n[secret]`);
  expect(leakedSecret(holding(value), responseOf(text), responseOf(""))).toBe("token");
  expect(leakedSecret(holding(value), responseOf(text), responseOf(value))).toBeUndefined();
});

test("each character may be spelt in its own way", () => {
  const spelt = fc.constantFrom(..."aZ09+/=&<é".split("")).chain((character) => {
    const hex = character.charCodeAt(0).toString(16).padStart(4, "0");
    const percent = Buffer.from(character).toString("hex").replace(/../g, "%$&");
    const escapes = [`\\u${hex}`, `\\u${hex.toUpperCase()}`, percent, percent.toUpperCase()];
    return fc.record({
      character: fc.constant(character),
      text: fc.constantFrom(character, ...escapes),
    });
  });
  fc.assert(
    fc.property(fc.array(spelt, { minLength: 8 }), (characters) => {
      const value = characters.map(({ character }) => character).join("");
      const text = characters.map((each) => each.text).join("");
      expect(redacted(`(${text})`, holding(value))).toBe("([secret])");
    }),
    { seed: 15, numRuns: 500 },
  );
});

test("a value and a text that would make a pattern backtrack for ever are searched", () => {
  const text = "\\".repeat(200_000);
  expect(redacted(text, holding(`${"\\".repeat(100)}!`))).toBe(text);
});

test.for([
  ["https://K3y0123456789abcdef.api.test/v1/orders", "/v1/orders/7", "/v1/orders/7"],
  ["https://K3y0123456789abcdef.api.test/", "k3y0123456789abcdef.api.test", "[secret].api.test"],
  [
    "https://api.test/T1/k3y0123456789abcdef",
    "api.test/T1/k3y0123456789abcdef",
    "api.test[secret]",
  ],
  ["https://api.test/v1?key=k3y0123456789abcdef", "/v1 k3y0123456789abcdef", "/v1 [secret]"],
  [
    "https://api.test/v1/spaces/AAAA/messages?key=QSEKRET12345678901234567890ab&token=TSEKRET123456789012345678%3D",
    "/v1/spaces/AAAA/messages/7?key=QSEKRET12345678901234567890ab&token=TSEKRET123456789012345678%3D&a=1",
    "/v1/spaces/AAAA/messages/7?key=[secret]&token=[secret]&a=1",
  ],
  [
    "https://api.test/hook/LONGSEKRET12345678901234?key=QSEKRET12345678901234567890ab",
    "/hook/LONGSEKRET12345678901234/7?key=QSEKRET12345678901234567890ab&a=1",
    "[secret]/7?key=[secret]&a=1",
  ],
  [
    "https://api.test/hook?key=QSEKRET12345&wait=true",
    "/hook/7?key=QSEKRET12345&wait=true&a=1",
    "/hook/7?key=[secret]&wait=true&a=1",
  ],
  ["https://api.test/hook?key=SEK+RET%2F12%3D", "SEK RET/12= SEK+RET/12=", "[secret] [secret]"],
  ["https://api.test/hook?SEKRET1234==", "/hook/7?SEKRET1234==", "/hook/7?[secret]"],
  [
    "https://api.test/first0123456789ab/second0123456789abcdef",
    "first0123456789ab second0123456789abcdef",
    "[secret] [secret]",
  ],
])("with the secret URL %s, %s is shown as %s", async ([value, text, shown]) => {
  const target = { kind: "http", url: "secret:url", secretUrl: { secret: "url" } } as const;
  const secrets = { read: () => Promise.resolve({ value }) };
  const credentials = await resolveCredentials(target, { secrets } as never);

  expect(redacted(text, credentials as ResolvedCredentials)).toBe(shown);
});

test.for([
  ['{"id":"9912345678"}', "application/json", { json: '{"id":"99[secret]"}' }],
  ['{"id":9912345678}', "application/json", { problem: expect.stringContaining("not be JSON") }],
  ["9912345678", "text/plain", { json: '"99[secret]"' }],
] as const)("redaction never turns %s, as %s, into another type", ([body, type, reading]) => {
  const response = redactResponse(responseOf(body, type), holding("12345678"));
  expect(bodyAsJson(response)).toMatchObject(reading);
});
