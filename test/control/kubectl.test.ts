import { KIND_SPELLINGS } from "@millrace/model";
import { describe, expect } from "vitest";
import { parse, stringify } from "yaml";
import { apiShopManifests } from "../harness/api-shop.ts";
import { makeCertificates } from "../harness/certificates.ts";
import { create, isReady, request } from "../harness/control.ts";
import {
  channel,
  endpoint,
  eventTransform,
  sequence,
  startUp,
  subscription,
  test as base,
  User,
} from "../harness/index.ts";
import { KUBECTL, kubectlWith } from "../harness/kubectl.ts";

const test = base.extend<{ kubectl: Awaited<ReturnType<typeof kubectlWith>> }>({
  kubectl: async ({ user, defer }, use) =>
    use(await kubectlWith(defer, await user.must(["kubeconfig"]))),
});

const APPLY = ["apply", "-f", "-"];
const READY = ["wait", "--for=condition=Ready", "--timeout=60s"];

const file = (...manifests) => ({ stdin: manifests.map((each) => stringify(each)).join("---\n") });
const rows = (table) =>
  table
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
const outcomes = (text) => rows(text).map((words) => words.at(-1));
const AGE = expect.stringMatching(/^\d+s$/);

/** No test here sends it an event. */
const URL = "http://127.0.0.1:9/";
const charge = endpoint("charge", { url: URL });
const orders = (more = {}) => sequence("orders", [{ ref: "charge" }], more);

describe.skipIf(!KUBECTL)("kubectl, where MILLRACE_TEST_KUBECTL names one", () => {
  test("apply finds a file unchanged, however it is spelled", async ({ kubectl, user }) => {
    const steps = [{ uri: "127.0.0.1:9" }, { ref: "charge" }, { subscriber: { ref: "charge" } }];
    const respelled = file(
      charge,
      { ...channel("out"), kind: "InMemoryChannel", spec: null },
      { ...channel("kafka", { numPartitions: 3 }), kind: "KafkaChannel" },
      {
        ...sequence("orders", steps, { reply: { ref: { kind: "InMemoryChannel", name: "out" } } }),
        apiVersion: "flows.knative.dev/v1beta1",
      },
    );

    const first = await kubectl.run(APPLY, respelled);
    const second = await kubectl.must(APPLY, respelled);
    const shown = parse(await kubectl.must(["get", "seq", "orders", "-o", "yaml"]));

    expect(outcomes(first.stdout)).toEqual(Array(4).fill("created"));
    expect(first.stderr).toContain("Warning: spec.steps[0].uri has no scheme");
    expect(outcomes(second)).toEqual(Array(4).fill("unchanged"));
    expect(shown.metadata).toMatchObject({ namespace: user.namespace, generation: 1 });
    expect(shown.spec.steps[2]).toEqual({ ref: { name: "charge" } });
  });

  test("apply stores what a changed file says, and undoes others' edits", async ({
    kubectl,
    user,
  }) => {
    const fresh = new User(user.url, `${user.namespace}-fresh`);
    const editions = [
      orders({ reply: { ref: { kind: "KafkaChannel", name: "a" } }, delivery: { retry: 1 } }),
      orders({ reply: { ref: { kind: "Parallel", name: "a" } }, delivery: { timeout: "1s" } }),
      orders({ reply: { ref: { name: "a", namespace: "b" }, uri: "/path" } }),
      orders({ reply: { ref: "charge" } }),
      sequence("orders", [{ subscriber: { uri: URL } }], { reply: { uri: "127.0.0.1:9" } }),
    ];

    for (const [index, edition] of editions.entries()) {
      await kubectl.must(APPLY, file(edition));
      const meant = await request("POST", `${fresh.resourceUrl("Sequence")}?dryRun=All`, edition);
      const { metadata, spec } = await user.get("Sequence", "orders");
      expect([metadata.generation, spec]).toEqual([index + 1, meant.body.spec]);
    }

    const drift = { spec: { reply: { uri: `${URL}drifted` } } };
    await request("PATCH", user.resourceUrl("Sequence", "orders"), drift);
    expect(outcomes(await kubectl.must(APPLY, file(editions.at(-1))))).toEqual(["configured"]);
    expect((await user.get("Sequence", "orders")).spec.reply.uri).toBe("http://127.0.0.1:9");
  });

  test("apply goes on past kinds that are not Millrace's", async ({ kubectl, user }) => {
    const foreign = (apiVersion, kind) => ({ apiVersion, kind, metadata: { name: "other" } });
    const list = { apiVersion: "v1", kind: "List", items: [charge] };
    const mixed = file(foreign("apps/v1", "Deployment"), foreign("v1", "Namespace"), list);

    const { stderr } = await kubectl.run(APPLY, mixed);

    expect(stderr).toContain('no matches for kind "Deployment"');
    expect(stderr).toContain("Warning: skipped a Namespace");
    expect((await user.get("Endpoint", "charge")).spec).toEqual(charge.spec);
  });

  test("get, get -w, wait and describe follow a flow to Ready", async ({ kubectl, user }) => {
    const address = user.addressOf("sequence/orders");
    await create(user, orders());
    const reason = "SubscriptionsNotReady";
    await expect
      .poll(() => user.ready("Sequence", "orders"))
      .toMatchObject({ reason, message: expect.stringContaining("Endpoint") });

    const waiting = kubectl.run([...READY, "sequence/orders"]);
    const { output } = kubectl.start(["get", "sequences", "-w"]);
    await expect.poll(() => output.stdout).toContain(reason);
    expect(await kubectl.must(["describe", "seq", "orders"])).toMatch(
      /Endpoint[^]*Events: +<none>/,
    );
    await create(user, charge);

    expect(await waiting).toMatchObject({ code: 0, stderr: "" });
    expect(isReady(await user.get("Sequence", "orders"))).toBe(true);
    await expect.poll(() => rows(output.stdout).at(-1)).toEqual(["orders", address, AGE, "True"]);
    expect(rows(output.stdout).filter(([name]) => name === "NAME")).toHaveLength(1);
    expect(rows(output.stdout).slice(0, 2)).toEqual([
      ["NAME", "URL", "AGE", "READY", "REASON"],
      ["orders", address, AGE, "Unknown", reason],
    ]);
    expect(rows(await kubectl.must(["get", "sub"]))).toEqual([
      ["NAME", "AGE", "READY", "REASON"],
      ["orders-kn-sequence-0", AGE, "True"],
    ]);
    expect(rows(await kubectl.must(["get", "all", "-o", "name"])).flat()).toEqual([
      "sequence.flows.knative.dev/orders",
      "channel.messaging.knative.dev/orders-kn-sequence-0",
      "subscription.messaging.knative.dev/orders-kn-sequence-0",
      "endpoint.millrace.dev/charge",
    ]);
  });

  test("calls, transforms and webhooks are applied, listed and deleted", async ({
    kubectl,
    user,
  }) => {
    const manifests = apiShopManifests({ url: URL });
    const each = (outcome: string) => manifests.map(() => outcome);

    expect(outcomes(await kubectl.must(APPLY, file(...manifests)))).toEqual(each("created"));
    await kubectl.must([...READY, "eventtransform/tidy", "webhooksource/shop"]);
    const again = await kubectl.must(APPLY, file(...manifests));
    const all = rows(await kubectl.must(["get", "all", "-o", "name"])).flat();
    const transform = parse(await kubectl.must(["get", "eventtransform", "tidy", "-o", "yaml"]));

    expect(outcomes(again)).toEqual(each("unchanged"));
    expect(all.filter((name) => /^(eventtransform|webhooksource)/.test(name))).toEqual([
      "eventtransform.eventing.knative.dev/tidy",
      "webhooksource.millrace.dev/shop",
    ]);
    expect(transform.apiVersion).toBe("eventing.knative.dev/v1alpha1");
    expect((await user.get("Sequence", "orders")).spec.steps[0].request).toMatchObject({
      query: { page: "1" },
      json: { gift: true, note: null },
    });
    expect(await kubectl.must(["explain", "seq.spec.steps.request.json"])).toContain("A JSON body");
    expect(
      await kubectl.must(["explain", "endpoints.spec.url", "--api-version=millrace.dev/v1"]),
    ).toContain("secret");
    expect(await kubectl.run(APPLY, file(eventTransform("t", "$", { snik: {} })))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('spec.snik: is not a field; did you mean "sink"?'),
    });

    await kubectl.must(["delete", "-f", "-"], file(...manifests));
    await expect.poll(() => kubectl.must(["get", "all"])).toBe("");
  });

  test("apply keeps the nulls of a JSON body, which kubectl leaves out", async ({
    kubectl,
    user,
  }) => {
    const bodies = [{ a: null, b: 1 }, { a: 1, b: null, c: { d: null } }, { a: 1 }];
    for (const json of bodies) {
      const call = { request: { json } };
      const manifests = file(
        sequence("s", [{ ref: "a", ...call }]),
        subscription("s", "c", { ref: "a" }, call),
      );
      await kubectl.must(APPLY, manifests);

      expect((await user.get("Sequence", "s")).spec.steps[0].request).toEqual({ json });
      expect((await user.get("Subscription", "s")).spec.request).toEqual({ json });
    }
  });

  test("patch of each type, and edit, change a resource", async ({ kubectl, user }) => {
    await create(user, orders());
    const patch = (body, ...type) =>
      kubectl.must(["patch", "seq", "orders", "-p", JSON.stringify(body), ...type]);

    await patch({ spec: { delivery: { retry: 1 } } });
    await patch({ spec: { delivery: { timeout: "1s" } } }, "--type=merge");
    await patch([{ op: "add", path: "/spec/steps/0/name", value: "pay" }], "--type=json");
    await kubectl.must(["edit", "seq", "orders"], {
      env: { KUBE_EDITOR: "perl -pi -e s/pay/bill/" },
    });

    expect((await user.get("Sequence", "orders")).spec).toEqual({
      steps: [{ name: "bill", ref: { name: "charge" } }],
      delivery: { retry: 1, timeout: "1s" },
    });
  });

  test("explain knows every kind, down to a ref's fields", async ({ kubectl }) => {
    for (const { plural, spelling } of KIND_SPELLINGS) {
      const text = await kubectl.must(["explain", plural, "--recursive"]);
      expect(text).toMatch(new RegExp(`KIND: +${spelling}\\n[^]*  spec\\t[^]*    conditions\\t`));
    }
    expect(await kubectl.must(["explain", "seq.spec.steps.ref.name"])).toContain("target's name");
  });

  test("refusals say what to change", async ({ kubectl, user }) => {
    const misspelt = file(sequence("orders", [{ ref: "charge", delivery: { retyr: 1 } }]));
    const refusal = (words) => ({ code: 1, stderr: expect.stringContaining(words) });
    const unknown = refusal(
      'The Sequence "orders" is invalid: spec.steps[0].delivery.retyr: is not a field; did you mean "retry"?',
    );

    expect(await kubectl.run(APPLY, misspelt)).toMatchObject(unknown);
    expect(await kubectl.run(["get", "seq", "orders"])).toMatchObject(
      refusal(`sequence/orders does not exist in namespace ${user.namespace}`),
    );
    await kubectl.must(APPLY, file(orders()));
    expect(await kubectl.run(APPLY, misspelt)).toMatchObject(unknown);
    expect(await kubectl.run([...APPLY, "--server-side"], file(orders()))).toMatchObject(
      refusal("apply without --server-side"),
    );
  });

  test("delete needs --force for undelivered events, and ends when it is gone", async ({
    kubectl,
    user,
  }) => {
    await user.store(channel("in"), subscription("held", "in", { ref: "nowhere" }));
    await kubectl.must([...READY, "channel/in"]);
    await user.send("channel/in", "e1");

    const refused = await kubectl.run(["delete", "sub", "held"]);
    await kubectl.must(["delete", "sub", "held", "--force"]);
    await kubectl.must(["delete", "-f", "-"], file(channel("in")));

    expect(refused.code).toBe(1);
    expect(refused.stderr).toMatch(/1 undelivered event.*--force/);
    expect(await kubectl.must(["get", "all"])).toBe("");
  });

  test("millrace kubeconfig carries a token and a private authority", async ({ defer }) => {
    const { ca, server } = await makeCertificates(defer);
    const token = { MILLRACE_ADMIN_TOKEN: "admin-7f3a9c" };
    const tls = ["--tls-cert", server.cert, "--tls-key", server.key];
    const user = new User((await startUp(defer, tls, { env: token })).url);
    const configured = async (env) => kubectlWith(defer, await user.must(["kubeconfig"], { env }));
    const [admin, anonymous, untrusting] = await Promise.all(
      [{ ...token, NODE_EXTRA_CA_CERTS: ca }, { NODE_EXTRA_CA_CERTS: ca }, token].map(configured),
    );

    expect(outcomes(await admin.must(APPLY, file(charge, orders())))).toEqual([
      "created",
      "created",
    ]);
    await admin.must([...READY, "sequence/orders"]);
    expect(await admin.must(["get", "seq"])).toContain(user.addressOf("sequence/orders"));
    expect((await anonymous.run(["get", "seq"])).stderr).toContain("must be logged in");
    expect((await untrusting.run(["get", "seq"])).stderr).toContain("unknown authority");
    await admin.must(["delete", "seq", "orders"]);
  });
});
