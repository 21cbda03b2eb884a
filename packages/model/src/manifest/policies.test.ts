import { generateKeyPairSync } from "node:crypto";
import { rootCertificates } from "node:tls";
import { describe, expect, test } from "vitest";
import { convertManifest, endpointsUsedBy, ownSubjectErrors } from "./index.ts";
import { diagnostic, markedPlace, read } from "./marked.fixtures.ts";

/** Stands for a credential, which no message may repeat. */
const SECRET = "hunter2";

const [CERTIFICATE, ANOTHER] = rootCertificates;
const { privateKey } = generateKeyPairSync("ed25519");
const PRIVATE_KEY = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
const quoted = (text) => JSON.stringify(text);

const resource = (apiVersion, kind) => (spec) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: a }\nspec: { ${spec} }\n`;
const channel = resource("messaging.knative.dev/v1", "Channel");
const sequence = resource("flows.knative.dev/v1", "Sequence");
const parallel = resource("flows.knative.dev/v1", "Parallel");
const endpoint = resource("millrace.dev/v1", "Endpoint");
const broker = resource("eventing.knative.dev/v1", "Broker");
const trigger = (spec) =>
  resource("eventing.knative.dev/v1", "Trigger")(`broker: b, subscriber: { ref: c }, ${spec}`);
const SOURCE = "channel: { apiVersion: messaging.knative.dev/v1, kind: Channel, name: in }";
const subscription = (spec) =>
  resource("messaging.knative.dev/v1", "Subscription")(`${SOURCE}, ${spec}`);
const step = (fields) => sequence(`steps: [{ ${fields} }]`);
const branch = (fields) => parallel(`branches: [{ ${fields} }]`);
const delivery = (fields) => channel(`delivery: { ${fields} }`);
const headers = (fields) => endpoint(`url: "https://localhost", headers: { ${fields} }`);
const trusting = (pem) => step(`uri: "https://localhost", »CACerts: ${quoted(pem)}`);

const PASS_ON = "delivery: { onNoReply: continue }";

test.each([
  [
    delivery("retryFor: 1h, onNoReply: wrap, concurrency: 10000, rateLimit: 0.5, ordered: true"),
    {
      delivery: {
        retryFor: "1h",
        onNoReply: "wrap",
        concurrency: 10_000,
        rateLimit: 0.5,
        ordered: true,
      },
    },
  ],
  [delivery('ordered: False, rateLimit: "20"'), { delivery: { ordered: false, rateLimit: 20 } }],
  [trigger("delivery: { maxBacklog: 1 }"), { delivery: { maxBacklog: 1 } }],
  [broker('delivery: { maxBacklog: "500" }'), { delivery: { maxBacklog: 500 } }],
  [delivery("rateLimit: .001"), { delivery: { rateLimit: 0.001 } }],
  [delivery("retryFor: 1h, retry: 3, backoffDelay: 0s"), { delivery: { retry: 3 } }],
  [step('uri: "nats:shipping.create"'), { steps: [{ uri: "nats:shipping.create" }] }],
  [step('uri: "nats:2024.orders"'), { steps: [{ uri: "nats:2024.orders" }] }],
  [step('uri: "http://nats:8222"'), { steps: [{ uri: "http://nats:8222" }] }],
  [trusting(`# Ours\n${CERTIFICATE}\r\n\r\n# Theirs\n${ANOTHER}\n`), { steps: [{}] }],
  [
    step(`subscriber: { ref: b, CACerts: ${quoted(CERTIFICATE)} }`),
    { steps: [{ ref: { name: "b" }, CACerts: CERTIFICATE }] },
  ],
  [step(`uri: "http://b.shop.svc", CACerts: ${quoted(CERTIFICATE)}`), { steps: [{}] }],
  [
    headers('X-Shop: 007, Authorization: { secret: token, prefix: "Bearer " }'),
    { headers: { "X-Shop": "007", Authorization: { secret: "token", prefix: "Bearer " } } },
  ],
  [
    endpoint('url: "nats:b", headers: { X-Shop: north }, signingSecret: b.key'),
    { url: "nats:b", headers: { "X-Shop": "north" }, signingSecret: "b.key" },
  ],
  [sequence(`steps: [{ ref: b, ${PASS_ON} }, { ref: c }]`), { steps: [{}, {}] }],
  [sequence(`steps: [{ ref: b, ${PASS_ON} }], reply: { ref: c }`), { steps: [{}] }],
  [sequence(`steps: [{ ref: b }, { ref: c }], ${PASS_ON}`), { steps: [{}, {}] }],
  [step("ref: b, delivery: { onNoReply: stop }"), { steps: [{}] }],
  [branch(`subscriber: { ref: b }, reply: { ref: c }, ${PASS_ON}`), { branches: [{}] }],
  [
    parallel(`branches: [{ subscriber: { ref: b }, ${PASS_ON} }], reply: { ref: c }`),
    { branches: [{}] },
  ],
])("accepted in silence, and stored stably: %#", (text, spec) => {
  const { manifests, diagnostics } = read(text);
  expect(diagnostics).toEqual([]);
  const [{ manifest }] = manifests;
  expect(manifest.spec).toMatchObject(spec);
  expect(convertManifest(manifest, "default")).toEqual({ kind: "valid", manifest, warnings: [] });
});

describe("refused at its place", () => {
  const rate = "must be a number of calls per second from 0.001 to 100000";
  const fileName = "must be the name of a file in --secrets";

  test.each([
    [delivery("»retryFor: -1h"), "retryFor must be a duration"],
    [step("ref: b, »headers: { A: b }"), "put it on an Endpoint"],
    [branch("subscriber: { ref: b }, »headers: { A: b }"), "put it on an Endpoint"],
    [step("ref: b, »retries: 3"), "write delivery: { retry: N }"],
    [delivery("»retries: 3"), 'did you mean "retry"?'],
    [sequence("steps: [»payments]"), "write it as { ref: payments }"],
    [branch("»subscriber: payments"), "write it as { ref: payments }"],
    [delivery("»retryFor: 60"), "needs a unit"],
    [delivery("retryFor: 1h, »backoffDelay: 0s"), 'never add up to "retryFor"'],
    [delivery("retryFor: 1h, »backoffMax: PT0S"), 'never add up to "retryFor"'],
    [delivery("»onNoReply: contnue"), 'wrap or fail, not "contnue"; did you mean "continue"?'],
    ...["0", "-1", "2.5", "10001", "many"].map((value) => [
      delivery(`»concurrency: ${value}`),
      "must be a whole number from 1 to 10000",
    ]),
    ...["0", "-5", "0.0001", "100001", "20/s", ".inf", "1.000", '"0,5"'].map((value) => [
      delivery(`»rateLimit: ${value}`),
      rate,
    ]),
    ...["0", "-1", "2.5", "1000000001", "10k"].map((value) => [
      trigger(`delivery: { »maxBacklog: ${value} }`),
      "must be a whole number from 1 to 1000000000",
    ]),
    ...[
      delivery("»maxBacklog: 5"),
      subscription("subscriber: { ref: b }, delivery: { »maxBacklog: 5 }"),
      step("ref: b, delivery: { »maxBacklog: 5 }"),
      sequence("steps: [{ ref: b }], delivery: { »maxBacklog: 5 }"),
    ].map((text) => [text, "is only for a Trigger or a Broker"]),
    [trigger("»maxBacklog: 5"), 'put maxBacklog under "delivery"'],
    [trigger("delivery: { retryFor: 1h, »backoffDelay: 0s }"), 'never add up to "retryFor"'],
    [delivery("»ordered: yes"), 'must be true or false, not "yes"'],
    [step("ref: b, »concurrency: 5"), 'put concurrency under "delivery"'],
    [step('»uri: "nats:"'), "needs a subject"],
    [step('»uri: "nats:orders.*"'), "wildcards"],
    [step('»uri: "nats:orders.>"'), "wildcards"],
    [step('»uri: "nats:$JS.API.INFO"'), 'must not hold "$"'],
    [step('»uri: "nats:a b"'), 'holds the character " "'],
    [step(String.raw`»uri: "nats:a\r\nb"`), String.raw`holds the character "\r"`],
    ...[".a", "a.", "a..b"].map((subject) => [step(`»uri: "nats:${subject}"`), "empty token"]),
    [step('»uri: "nats:_INBOX.a"'), 'must not start with "_INBOX"'],
    [step(`»uri: "nats:${"a".repeat(256)}"`), "limit of 255 characters"],
    [step(`»uri: "nats://ann:${SECRET}@localhost"`), 'write it like "nats:shipping.create"'],
    [step('»uri: "nats:4222"'), 'or "http://nats:4222"'],
    [step('»uri: "NATS:8222/varz"'), "could be a subject or a host and port"],
    [step('ref: b, »uri: "nats:c"'), "must be relative beside a ref"],
    [delivery('deadLetterSink: { »uri: "nats:>" }'), "wildcards"],
    [endpoint('»url: "nats:a.*"'), "wildcards"],
    [trusting(SECRET), "must be the text of PEM certificates"],
    [trusting(`${CERTIFICATE}\n${PRIVATE_KEY}${SECRET}`), "holds a private key"],
    [trusting(CERTIFICATE.replaceAll("\n", " ")), '"CACerts: |" keeps its lines'],
    [trusting(`${CERTIFICATE}\n${ANOTHER.slice(0, 200)}`), "(number 2) that is no whole"],
    [trusting(`${CERTIFICATE}${ANOTHER}`), "no whole certificate"],
    [trusting(`${CERTIFICATE}\n`.repeat(40)), "limit of 16 KiB"],
    [step(`subscriber: { ref: b }, »CACerts: ${quoted(CERTIFICATE)}`), 'belongs under "subscr'],
    [endpoint(`url: "nats:b", »headers: "Authorization: ${SECRET}"`), "must be a mapping"],
    [headers('»"X Shop": north'), "is not a header name"],
    [headers(String.raw`»X-Key: "${SECRET}\r\nHost: b"`), "one line of printable ASCII"],
    [headers("»X-Shop: café"), "one line of printable ASCII"],
    [headers(`»X-Key: [${SECRET}]`), "must be text in quotes, or { secret: NAME }"],
    [headers("X-Shop: a, »x-shop: b"), 'is the same header as "X-Shop"'],
    [
      endpoint(`url: "nats:b", »headers: { A: ${"a".repeat(4096)}, B: ${"b".repeat(4096)} }`),
      "limit of 8 KiB",
    ],
    ...`Host Content-Type content-length Transfer-Encoding Connection Keep-Alive TE Trailer Upgrade
      Expect Proxy-Connection Ce-Id Webhook-Id Webhook-Timestamp Webhook-Signature Idempotency-Key
      Prefer Kn-Namespace traceparent tracestate Nats-Msg-Id Millrace-Hops`
      .split(/\s+/)
      .map((name) => [headers(`»${name}: a`), `spec.headers.${name} cannot be set`]),
    [headers(`X-Key: { »secret: ../${SECRET} }`), fileName],
    [headers("X-Key: { »secrt: a }"), 'did you mean "secret"?'],
    [headers(String.raw`X-Key: { secret: a, »prefix: "a\n" }`), "one line of printable ASCII"],
    [endpoint('url: "nats:b", headers: { »X-Key: { secret: a } }'), "would pass through NATS"],
    [endpoint('url: "nats:b", »signingSecret: /run/key'), fileName],
    [endpoint(`url: "nats:b", »signingSecret: whsec_${SECRET}`), "looks like the secret itself"],
  ])("%#: $1", (text, words) => {
    const { diagnostics } = read(text);
    expect(diagnostics).toEqual([diagnostic("error", text, words)]);
    expect(diagnostics[0].message).not.toContain(SECRET);
  });
});

describe("warned of at its place", () => {
  const idle = "delivery: { »onNoReply: continue }";
  const authority = `»CACerts: ${quoted(CERTIFICATE)}`;

  test.each([
    [subscription(`subscriber: { ref: b }, ${idle}`), "onNoReply has no effect"],
    [subscription(`subscriber: { ref: b }, reply: {}, ${idle}`), "onNoReply has no effect"],
    [sequence(`steps: [{ ref: b }, { ref: c, ${idle} }]`), "onNoReply has no effect"],
    [branch(`subscriber: { ref: b }, ${idle}`), "onNoReply has no effect"],
    [step(`uri: "http://localhost", ${authority}`), "not called over https"],
    [step(`subscriber: { uri: "nats:b", ${authority} }`), "not called over https"],
    [step(`ref: { kind: Channel, name: b }, ${authority}`), "not called over https"],
    [headers(`»authorization: Bearer ${SECRET}`), "is stored and shown as plain text"],
    [headers("Authorization: { secret: a, »prefix: Bearer  }"), 'write "Bearer " in quotes'],
  ])("%#: $1", (text, words) => {
    const { diagnostics } = read(text);
    expect(diagnostics).toEqual([diagnostic("warning", text, words)]);
    expect(diagnostics[0].message).not.toContain(SECRET);
  });
});

describe("the mesh's own prefix", () => {
  const own = '»uri: "nats:shop.channels.default.a"';
  const sink = `delivery: { deadLetterSink: { ${own} } }`;

  function placesOfErrors(text, prefix) {
    const [{ manifest, locate }] = read(text).manifests;
    return ownSubjectErrors(manifest, prefix).map(({ path }) => locate(path));
  }

  test.each([
    endpoint('»url: "NATS:shop"'),
    channel(sink),
    channel(`channelTemplate: { spec: { ${sink} } }`),
    subscription(`subscriber: { ${own} }`),
    subscription(`subscriber: { ref: b }, reply: { ${own} }`),
    subscription(`subscriber: { ref: b }, ${sink}`),
    step(own),
    step(`name: b, subscriber: { ${own} }`),
    step(`subscriber: { ref: b }, ${sink}`),
    sequence(`steps: [{ ref: b }], reply: { ${own} }`),
    sequence(`steps: [{ ref: b }], ${sink}`),
    branch(`subscriber: { ${own} }`),
    branch(`subscriber: { ref: b }, filter: { ${own} }`),
    branch(`subscriber: { ref: b }, reply: { ${own} }`),
    branch(`subscriber: { ref: b }, ${sink}`),
    parallel(`branches: [{ subscriber: { ref: b } }], channelTemplate: { spec: { ${sink} } }`),
  ])("is refused at its place, and no other is: %#", (text) => {
    expect(placesOfErrors(text, "shop")).toEqual([markedPlace(text)]);
    expect(placesOfErrors(text, "sho")).toEqual([]);
  });
});

test("a manifest uses the Endpoints of its refs to services, and of cluster host names", () => {
  const steps = [
    "ref: a",
    "ref: { kind: Endpoint, name: b, namespace: shop }",
    'uri: "http://c.till.svc.cluster.local/x"',
    "ref: { kind: Channel, name: d }",
    'uri: "nats:e.f.svc"',
    'uri: "http://localhost"',
  ];
  const [{ manifest }] = read(sequence(`steps: [{ ${steps.join(" }, { ")} }]`)).manifests;
  const used = endpointsUsedBy(manifest).map(({ namespace, name }) => `${namespace}/${name}`);
  expect(used).toEqual(["default/a", "shop/b", "till/c"]);
});
