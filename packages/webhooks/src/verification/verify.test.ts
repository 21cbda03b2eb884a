import { type HmacSpec, PROVIDERS, type Provider } from "@millrace/model";
import { describe, expect, test } from "vitest";
import { schemeOf } from "../providers/table.ts";
import { signedHeaders } from "./sign.ts";
import { keysOf, verify } from "./verify.ts";
import { variablesOf, withoutCredentials } from "./without-credentials.ts";

const NOW_MS = 1_800_000_000_000;
const SECRET = "whsec_c2VjcmV0IG9mIHRoZSB0ZXN0";
const BODY = '{"id":"evt_1","name":"Zoë"}';
const HMAC: HmacSpec = { header: "X-Signature" };

interface Case {
  provider: Provider;
  hmac?: HmacSpec;
  headers: Record<string, string>;
  url?: string;
  body?: string;
  secrets?: string[];
  nowMs?: number;
}

function verdictOf({ provider, hmac = HMAC, body = BODY, secrets = [SECRET], ...request }: Case) {
  const signature = schemeOf({ provider, hmac }).signature!;
  const proof = signature.proofOf(request);
  if (proof === undefined) return "unsigned";
  const keys = keysOf(signature, secrets);
  return verify(signature, keys, proof, Buffer.from(body), request.nowMs ?? NOW_MS);
}

function signed(provider: Provider, hmac = HMAC): Case {
  const scheme = schemeOf({ provider, hmac });
  const [key] = keysOf(scheme.signature!, [SECRET]);
  const headers = signedHeaders(scheme, key, { body: Buffer.from(BODY), id: "d1", nowMs: NOW_MS });
  return { provider, hmac, headers: Object.fromEntries(headers) };
}

const SIGNING = PROVIDERS.filter((provider) => provider !== "none");

describe.for(SIGNING)("%s", (provider) => {
  const request = signed(provider);
  const { headers: credentials } = schemeOf({ provider, hmac: HMAC }).signature!;
  const [header] = credentials;

  test("any line of the secret verifies, and no other secret does", () => {
    expect(verdictOf({ ...request, secrets: ["b2xk", SECRET, "bmV3"] })).toBe("verified");
    expect(verdictOf({ ...request, secrets: ["b2xk"] })).toBe("wrongSignature");
    expect(verdictOf({ ...request, secrets: [] })).toBe("wrongSignature");
  });

  test("a signature that is changed anywhere, cut or lengthened is refused", () => {
    const value = request.headers[header];
    const changed = Array.from(value, (character, index) =>
      [value.slice(0, index), character === "1" ? "2" : "1", value.slice(index + 1)].join(""),
    );
    for (const wrong of [...changed, value.slice(0, -2), `${value}zz`, ""]) {
      const headers = { ...request.headers, [header]: wrong };
      expect(verdictOf({ ...request, headers })).not.toBe("verified");
    }
  });

  test("no credential is kept", () => {
    const headers = {
      ...Object.fromEntries(credentials.map((name) => [name, "hidden"])),
      authorization: "hidden",
      "proxy-authorization": "hidden",
      cookie: "hidden",
      "x-original-uri": "/webhooks/a/b?access_token=hidden",
      "x-shop": Buffer.from("Zoë").toString("latin1"),
    };
    const url = "/webhooks/a/b?access_token=hidden&access%5Ftoken=hidden&tag=a+b&tag=c";
    const clean = withoutCredentials(schemeOf({ provider, hmac: HMAC }), { headers, url });
    expect(variablesOf(clean)).toEqual({ headers: { "x-shop": "Zoë" }, query: { tag: "a b" } });
  });
});

test.for(["stripe", "slack", "standard"] as const)("%s allows 5 minutes either way", (provider) => {
  const verdicts = [-301, -300, 300, 301].map((seconds) =>
    verdictOf({ ...signed(provider), nowMs: NOW_MS + seconds * 1_000 }),
  );
  expect(verdicts).toEqual(["wrongTime", "verified", "verified", "wrongTime"]);
});

/** The worked examples in each provider's own documentation. */
const PUBLISHED: Record<string, Case> = {
  'GitHub, "Validating webhook deliveries"': {
    provider: "github",
    secrets: ["It's a Secret to Everybody"],
    body: "Hello, World!",
    headers: {
      "x-hub-signature-256":
        "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17",
    },
  },
  'Slack, "Verifying requests from Slack"': {
    provider: "slack",
    secrets: ["8f742231b10e8888abcd99yyyzzz85a5"],
    body: "token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text=&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c",
    headers: {
      "x-slack-request-timestamp": "1531420618",
      "x-slack-signature": "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503",
    },
    nowMs: 1_531_420_618_000,
  },
  'Svix, "Verifying Webhooks Manually"': {
    provider: "standard",
    secrets: ["whsec_plJ3nmyCDGBKInavdOK15jsl"],
    body: '{"event_type":"ping","data":{"success":true}}',
    headers: {
      "svix-id": "msg_loFOjxBNrRLzqYUf",
      "svix-timestamp": "1731705121",
      "svix-signature": "v1,rAvfW3dJ/X/qxhsaXPOyyCGmRKsaKWcsNccKXlIktD0=",
    },
    nowMs: 1_731_705_121_000,
  },
};

test.for(Object.keys(PUBLISHED))("the example of %s verifies", (name) => {
  const example = PUBLISHED[name];
  expect(verdictOf(example)).toBe("verified");
  expect(verdictOf({ ...example, body: `${example.body} ` })).toBe("wrongSignature");
  for (const missing of Object.keys(example.headers)) {
    const { [missing]: _value, ...headers } = example.headers;
    expect(verdictOf({ ...example, headers })).toBe("unsigned");
  }
});

test("one of several signatures is enough, but not under another version", () => {
  const stripe = (edit: (value: string) => string) => {
    const value = edit(signed("stripe").headers["stripe-signature"]);
    return verdictOf({ provider: "stripe", headers: { "stripe-signature": value } });
  };
  expect(stripe((value) => value.replace(",", `,v1=${"0".repeat(64)},v0=00,`))).toBe("verified");
  expect(stripe((value) => value.replace("v1=", "v0="))).toBe("wrongSignature");

  const { headers } = signed("standard");
  const standard = (value: string) =>
    verdictOf({ provider: "standard", headers: { ...headers, "webhook-signature": value } });
  expect(standard(`v1a,AAAA v1,AAAA ${headers["webhook-signature"]}`)).toBe("verified");
  expect(standard(headers["webhook-signature"].replace("v1,", "v2,"))).toBe("wrongSignature");
});

/** The second test case of RFC 2202 and of RFC 4231. */
test.for<[Partial<HmacSpec>, string]>([
  [{}, "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"],
  [{ prefix: "v=" }, "v=5BDCC146BF60754E6A042426089575C75A003F089D2739839DEC58B964EC3843"],
  [{ algorithm: "sha1", encoding: "base64" }, "7/zfauXrL6LSdBbV8YTfnCWafHk="],
  [{ algorithm: "sha1", encoding: "base64" }, "7/zfauXrL6LSdBbV8YTfnCWafHk"],
  [
    { algorithm: "sha512" },
    "164b7a7bfcf819e2e395fbe73b56e0a387bd64222e831fd610270cd7ea2505549758bf75c05a994a6d034f65f8f0e6fdcaeab1a34d4a6b4b636e070a38bce737",
  ],
])("hmac with %o", ([options, value]) => {
  const request = { body: "what do ya want for nothing?", headers: { "x-signature": value } };
  const hmac = { ...HMAC, ...options };
  expect(verdictOf({ ...request, provider: "hmac", hmac, secrets: ["Jefe"] })).toBe("verified");
});

const basic = (text: string) => ({
  authorization: `Basic ${Buffer.from(text).toString("base64")}`,
});

test.for<[string, Partial<Case>, string]>([
  ["a basic password", { headers: basic("anyone:a+b:é") }, "verified"],
  ["a query", { url: "/?access_token=a+b:%C3%A9" }, "verified"],
  [
    "a query beside a proxy's login",
    { headers: basic("a:b"), url: "/?access_token=a%2Bb:%C3%A9" },
    "verified",
  ],
  ["a user name", { headers: basic("a+b:é:") }, "wrongSignature"],
  ["an empty query", { url: "/?access_token=" }, "unsigned"],
])("a token as %s", ([, request, verdict]) => {
  expect(verdictOf({ provider: "token", headers: {}, secrets: ["a+b:é"], ...request })).toBe(
    verdict,
  );
});

test("a Standard Webhooks key must be base64, and not empty", () => {
  const { signature } = schemeOf({ provider: "standard" });
  const keys = keysOf(signature!, ["whsec_", "not base64!", "whsec_YQ==", "Yg"]);
  expect(keys.map(String)).toEqual(["a", "b"]);
});
