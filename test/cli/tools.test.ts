import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { KIND_SPELLINGS } from "@millrace/model";
import { Ajv } from "ajv";
import { expect } from "vitest";
import { parse, parseAllDocuments } from "yaml";
import { apiShopManifests } from "../harness/api-shop.ts";
import { makeCertificates } from "../harness/certificates.ts";
import { scratchFile } from "../harness/configured-nats.ts";
import {
  channel,
  endpoint,
  eventTransform,
  millrace,
  ROOT,
  sequence,
  test,
  trigger,
  webhookSource,
} from "../harness/index.ts";

test("schema passes good manifests, and finds the mistake in bad ones", async () => {
  const schema = JSON.parse((await millrace(["schema"])).stdout);
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  const placeOfError = (manifest) => (validate(manifest) ? null : validate.errors![0].instancePath);
  const examples = await Promise.all(
    ["orders", "fan-out"].map((name) =>
      readFile(join(ROOT, "examples", name, "flow.yaml"), "utf8"),
    ),
  );
  const calling = (call: object) => sequence("s", [{ ref: "a", ...call }]);
  const url = "http://127.0.0.1:9/";
  const good = [
    ...apiShopManifests({ url }),
    ...[null, 1.5, false, "{% data %}", [1, null, { a: null }]].map((json) =>
      calling({ request: { json } }),
    ),
    calling({ when: true, request: { method: "delete", headers: { "X-Page": 2 } } }),
    calling({ request: {}, result: { a: null, b: [1], c: { d: "{% $response.status %}" } } }),
    ...examples.flatMap((text) => parseAllDocuments(text).map((document) => document.toJS())),
    { ...channel("c"), spec: null },
    { apiVersion: "messaging.knative.dev/v1beta1", kind: "KafkaChannel", metadata: { name: "c" } },
    { apiVersion: "apps/v1", kind: "Deployment", anything: true },
  ];
  const bad = [
    [sequence("s", [{ ref: "a", delivery: { retyr: 1 } }]), "/spec/steps/0/delivery"],
    [sequence("s", []), "/spec/steps"],
    [calling({ request: { body: "x" } }), "/spec/steps/0/request"],
    [calling({ request: { method: "HEAD" } }), "/spec/steps/0/request/method"],
    [calling({ request: { query: { a: [1] } } }), "/spec/steps/0/request/query/a"],
    [calling({ delivery: { statuses: { ignore: [404] } } }), "/spec/steps/0/delivery/statuses"],
    [trigger("t", "b", { ref: "a" }, { result: "r" }), "/spec"],
    [endpoint("e", { url: { secret: "s", prefix: "p" } }), "/spec/url"],
    [endpoint("e", { url }, { auth: { bearer: "t" } }), "/spec/auth"],
    [eventTransform("t", "$", { reply: { drop: true } }), "/spec/reply"],
    [webhookSource("w", { ref: "a" }, { provider: "other" }), "/spec/provider"],
    [{ ...sequence("s", []), spec: undefined }, ""],
    [channel("Capital"), "/metadata/name"],
    [{ ...channel("c"), apiVersion: "v1" }, "/apiVersion"],
    ...KIND_SPELLINGS.map(({ group, spelling: kind }) => [
      { apiVersion: `${group}/v1`, kind, metadata: { name: "a" }, spec: { unknown: 1 } },
      "/spec",
    ]),
  ];

  expect(good.map(placeOfError)).toEqual(good.map(() => null));
  expect(bad.map(([manifest]) => placeOfError(manifest))).toEqual(bad.map(([, place]) => place));
});

test("kubeconfig warns of a token without TLS, and leaves it out", async () => {
  const env = { MILLRACE_ADMIN_TOKEN: "admin-7f3a9c" };

  const { code, stdout, stderr } = await millrace(["kubeconfig", "-n", "shop"], { env });

  expect([code, stderr]).toEqual([0, expect.stringContaining("only over TLS")]);
  expect(stdout + stderr).not.toContain(env.MILLRACE_ADMIN_TOKEN);
  expect(parse(stdout)).toMatchObject({
    clusters: [{ cluster: { server: "http://127.0.0.1:7070" } }],
    contexts: [{ context: { namespace: "shop" } }],
  });
});

test("kubeconfig takes only certificates from the authority's file", async ({ defer }) => {
  const { ca, server } = await makeCertificates(defer);
  const [certificate, key] = [await readFile(ca, "utf8"), await readFile(server.key, "utf8")];
  const trusting = (path) =>
    millrace(["kubeconfig", "--server", "https://127.0.0.1:7070"], {
      env: { NODE_EXTRA_CA_CERTS: path },
    });

  const both = await trusting(await scratchFile(defer, "both.pem", `${key}\n${certificate}`));
  const keyAlone = await trusting(server.key);

  const { cluster } = parse(both.stdout).clusters[0];
  expect(atob(cluster["certificate-authority-data"]).trim()).toBe(certificate.trim());
  expect(keyAlone).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no PEM certificate"),
  });
});
