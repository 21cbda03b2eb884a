import { describe, expect } from "vitest";
import { parse } from "yaml";
import { eventIdsOf, jsonEvent } from "../harness/events.ts";
import {
  at,
  broker,
  channel,
  endpoint,
  millrace,
  Process,
  parallel,
  pingSource,
  replying,
  sequence,
  subscription,
  test,
  trigger,
} from "../harness/index.ts";
import { RELEASE, ReleasedUser } from "./released.ts";

const fromStdin = (value: unknown) => ({ stdin: JSON.stringify(value) });

describe("the released command, against this build's server", () => {
  test("apply, get, describe, wait and delete, for every kind", async ({ mesh, service }) => {
    const [user, receiver] = [new ReleasedUser(mesh.url, "kinds"), await service()];
    const manifests = [
      endpoint("shop", receiver),
      channel("in"),
      subscription("out", "in", { ref: "shop" }),
      broker("events"),
      trigger("all", "events", { ref: "shop" }),
      sequence("orders", [{ name: "charge", ref: "shop" }]),
      parallel("copies", [{ subscriber: { ref: "shop" } }]),
      pingSource("clock", at(receiver), { schedule: "0 0 1 1 *" }),
    ];
    const targets = manifests.map(({ kind, metadata }) => `${kind.toLowerCase()}/${metadata.name}`);

    expect(await user.must(["apply", "-f", "-", "--dry-run"], fromStdin(manifests))).toContain(
      "sequence/orders",
    );
    expect(await user.must(["get"])).toBe("");
    await user.apply(...manifests);

    const ready = (await user.must(["get"])).match(/^\S+(?= +True )/gm);
    expect(ready?.toSorted()).toEqual(targets.toSorted());
    expect(parse(await user.must(["get", "sequence/orders", "-o", "yaml"]))).toMatchObject({
      kind: "Sequence",
      spec: { steps: [{ name: "charge" }] },
    });
    for (const target of targets) {
      const description = await user.must(["describe", target]);
      expect(description).toContain(target);
      expect(description).not.toMatch(/undefined|NaN|\[object/);
    }
    await user.must(["wait", "broker/events"]);

    await user.must(["delete", "-f", "-"], fromStdin(manifests));
    expect(await user.must(["get"])).toBe("");
  });

  test("apply --prune", async ({ mesh }) => {
    const user = new ReleasedUser(mesh.url, "prune");
    const [kept, dropped] = ["kept", "dropped"].map((name) => ({
      ...channel(name),
      metadata: { name, labels: { app: "shop" } },
    }));
    await user.apply(kept, dropped);

    await user.must(["apply", "-f", "-", "--prune", "-l", "app=shop"], fromStdin([kept]));

    const { items } = JSON.parse(await user.must(["get", "-o", "json"]));
    expect(items).toMatchObject([{ metadata: { name: "kept" } }]);
  });

  test("send, tail, pause, find and resume", async ({ mesh, defer, service }) => {
    const [user, receiver] = [new ReleasedUser(mesh.url, "events"), await service(replying)];
    const steps = ["reserve", "charge"].map((name) => ({ name, uri: `${receiver.url}/${name}` }));
    const target = "sequence/orders";
    const find = async (id: string) =>
      JSON.parse(await user.must(["find", target, "--where", `id=${id}`, "-o", "json"]));
    await user.apply(sequence("orders", steps));
    await user.must(["send", target, "-f", "-"], fromStdin([jsonEvent("finished")]));
    await user.drained(target);

    const flags = ["--count", "2", "-o", "json", "--server", user.url, "-n", user.namespace];
    const tail = new Process(["tail", target, ...flags], RELEASE);
    defer(() => tail.stop());
    await tail.printed(/Listening/, "stderr");
    await user.must(["pause", target, "--step", "charge"]);
    await user.must(["send", target, "--type", "order", "--data", '{"n":1}', "--attr", "id=held"]);

    expect(await tail.exited).toBe(0);
    const event = { id: "held", type: "order", data: { n: 1 } };
    expect(
      tail.stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { state: "accepted", step: "reserve", event },
      { state: "accepted", step: "charge", event },
    ]);
    await expect.poll(() => find("held")).toMatchObject([{ step: "charge", state: "waiting" }]);
    expect(await find("finished")).toEqual([]);
    expect(await user.must(["get", target])).toMatch(/^sequence\/orders +True +\S+ +1 +0 /m);
    expect(
      await user.cli(["wait", target, "--for", "drained", "--timeout", "200ms"]),
    ).toMatchObject({ code: 1, stderr: expect.stringMatching(/paused/i) });
    expect(await user.cli(["delete", target])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--force"),
    });

    await user.must(["resume", target, "--step", "charge"]);
    await user.drained(target);
    expect(receiver.ids).toEqual(["finished", "finished", "held", "held"]);
    await user.must(["delete", target]);
  });

  test("dead list, show, replay and purge", async ({ mesh, service }) => {
    const user = new ReleasedUser(mesh.url, "letters");
    const receiver = await service(() => ({ status: 500, body: "out of tea" }));
    const delivery = { retry: 1, backoffDelay: "10ms" };
    await user.apply(sequence("orders", [{ name: "charge", ...at(receiver) }], { delivery }));
    await user.send("sequence/orders", "mended", "purged", "replayed");
    await user.drained("sequence/orders");

    const letters = await user.deadLetters();
    expect(eventIdsOf(letters)).toEqual(["mended", "purged", "replayed"]);
    const letter = letters.find(({ event }) => event.id === "mended");
    expect(letter).toMatchObject({ step: "charge", reason: "status", code: 500, attempts: 2 });
    expect(await user.must(["dead", "list"])).toMatch(/step charge .*500 out of tea/);
    expect(await user.must(["dead", "show", "--id", letter.id])).toContain("out of tea");

    receiver.behaviour = () => 202;
    const callsBefore = receiver.calls.length;
    await user.must(["dead", "purge", "--where", "id=purged"]);
    await user.must(["dead", "replay", "--id", letter.id, "--data", '{"id":"new"}']);
    await user.must(["dead", "replay", "sequence/orders", "--all"]);
    await user.drained("sequence/orders");

    const bodies = receiver.calls.slice(callsBefore).map(({ body }) => String(body));
    expect(bodies.toSorted()).toEqual(['{"id":"new"}', '{"id":"replayed"}']);
    expect(await user.deadLetters()).toEqual([]);
  });

  test("listen, as a subscriber", async ({ mesh, defer }) => {
    const user = new ReleasedUser(mesh.url, "listen");
    const listener = new Process(["listen", "--port", "0", "--count", "1", "-o", "json"], RELEASE);
    defer(() => listener.stop());
    const [url] = await listener.printed(/http:\/\/127\.0\.0\.1:\d+/, "stderr");
    await user.apply(sequence("orders", [at({ url })]));

    await user.send("sequence/orders", "heard");

    expect(await listener.exited).toBe(0);
    expect(JSON.parse(listener.stdout)).toMatchObject({ id: "heard", data: { id: "heard" } });
  });

  test("kubeconfig", async ({ mesh }) => {
    const { stdout } = await millrace(["kubeconfig", "--server", mesh.url], RELEASE);

    const { server } = parse(stdout).clusters[0].cluster;
    expect(await (await fetch(`${server}/apis`)).json()).toMatchObject({ kind: "APIGroupList" });
  });
});
