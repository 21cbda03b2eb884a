import { describe } from "vitest";
import { at, broker, ids, ofType, replying, sequence, test, trigger } from "../harness/index.ts";

const LONG = { timeout: 60_000, interval: 250 };
const QUICK = { backoffDelay: "50ms", backoffMax: "50ms" };

/** The reason that each of the operator's tools gives for one resource. */
async function reasonsFor(user, kind, name) {
  const target = `${kind.toLowerCase()}/${name}`;
  const accept = "application/json;as=Table;v=v1;g=meta.k8s.io";
  const table = await (await fetch(user.resourceUrl(kind, name), { headers: { accept } })).json();
  const column = table.columnDefinitions.findIndex((each) => each.name === "Reason");
  const metrics = await (await fetch(`${user.url}/metrics`)).text();
  const series = metrics
    .split("\n")
    .filter((line) => line.startsWith("millrace_delivering{"))
    .find((line) => line.includes(`"${user.namespace}"`) && line.includes(`name="${name}"`));
  return {
    get: /True +(\w*)/.exec(await user.must(["get", target]))![1],
    describe: /not delivering \((\w+)\)/.exec(await user.must(["describe", target]))?.[1] ?? "",
    kubectl: table.rows[0].cells[column],
    alerts: /reason="(\w+)"/.exec(series!)?.[1] ?? "",
  };
}

const allSay = (reason) => ({ get: reason, describe: reason, kubectl: reason, alerts: reason });

// These tests mostly wait, so they do it together.
describe.concurrent("health", () => {
  test("one Trigger of 30 that hangs is named, until it answers", async ({
    user,
    service,
    expect,
  }) => {
    const healthy = await service();
    const { promise: released, resolve: release } = deferred();
    const hung = await service(() => released.then(() => 202));
    const triggers = ids(30, "t").map((name) =>
      trigger(name, "shop", at(name === "t27" ? hung : healthy), ofType("test.event")),
    );
    await user.apply(broker("shop"), ...triggers);

    await user.send("broker/shop", "a");
    await expect
      .poll(() => user.delivering("Trigger", "t27"), LONG)
      .toMatchObject({
        status: "False",
        reason: "Hanging",
        message: `calls to ${hung.url} get no answer`,
      });
    const listing = await user.must(["get"]);
    expect(listing.match(/^.*Hanging.*$/gm)).toEqual([expect.stringContaining("trigger/t27")]);
    expect(await reasonsFor(user, "Trigger", "t27")).toEqual(allSay("Hanging"));

    release();
    await expect.poll(() => user.delivering("Trigger", "t27")).toMatchObject({ status: "True" });
    expect(await reasonsFor(user, "Trigger", "t27")).toEqual(allSay(""));
  });

  test("a step that takes a second is never marked under steady load", async ({
    user,
    service,
    expect,
  }) => {
    const slow = await service(() => new Promise((resolve) => setTimeout(resolve, 1_000, 202)));
    await user.apply(sequence("flow", [{ ...at(slow), delivery: { concurrency: 2 } }]));
    const before = await user.delivering("Sequence", "flow");

    await user.send("sequence/flow", ...ids(44));
    await user.drained("sequence/flow");

    // A mark that had come and gone would have moved the condition's time.
    expect(await user.delivering("Sequence", "flow")).toEqual(before);
    expect(before.status).toBe("True");
  });

  test("an edit during an outage does not end it", async ({ user, service, expect }) => {
    const charge = await service(() => 503);
    const flow = (delivery) => sequence("flow", [{ ...at(charge), delivery }]);
    await user.apply(flow({ retry: 1_000, ...QUICK }));
    await user.send("sequence/flow", "a");
    await expect.poll(() => user.delivering("Sequence", "flow")).toMatchObject({ status: "False" });
    const { lastTransitionTime } = await user.delivering("Sequence", "flow");

    await user.apply(flow({ retry: 2_000, backoffDelay: "1h" }));

    expect(await reasonsFor(user, "Sequence", "flow")).toEqual(allSay("Failing"));
    expect(await user.delivering("Sequence", "flow")).toMatchObject({ lastTransitionTime });
    expect(await user.must(["get", "sequence/flow"])).toMatch(/the\s+last\s+\d+s\s+ago/);
  });

  test("failures stop alarming once nothing waits, and not before", async ({
    user,
    service,
    expect,
  }) => {
    const step = await service(() => 503);
    const flow = (name, delivery) => sequence(name, [{ ...at(step), delivery }]);
    await user.apply(flow("waiting", { retry: 1, backoffDelay: "1h" }), flow("idle", { retry: 0 }));
    await user.send("sequence/waiting", ...ids(3));
    await expect
      .poll(() => user.delivering("Sequence", "waiting"))
      .toMatchObject({ status: "False" });
    await user.send("sequence/idle", ...ids(3));
    await expect.poll(() => user.delivering("Sequence", "idle")).toMatchObject({ status: "False" });

    await expect
      .poll(() => user.delivering("Sequence", "idle"), LONG)
      .toMatchObject({
        status: "True",
        reason: "LastCallFailed",
        lastFailureTime: expect.stringMatching(/^\d{4}-/),
      });
    expect(await reasonsFor(user, "Sequence", "idle")).toEqual(allSay(""));
    expect(await reasonsFor(user, "Sequence", "waiting")).toEqual(allSay("Failing"));
    for (const command of ["get", "describe"]) {
      const shown = (await user.must([command, "sequence/idle"])).replace(/[\s│]+/g, " ");
      expect(shown).toMatch(/\d+s ago, .*the last call to \S+ failed \(503\)/);
    }

    step.behaviour = () => 202;
    await user.send("sequence/idle", "b");
    await expect.poll(() => user.delivering("Sequence", "idle")).not.toHaveProperty("reason");
  });

  test("a reply address that hangs is named, although the subscriber answers", async ({
    user,
    service,
    expect,
  }) => {
    const [step, hung] = [await service(replying), await service(() => undefined)];
    await user.apply(sequence("flow", [at(step)], { reply: at(hung) }));

    // Each look sends an event, which the subscriber answers.
    const look = async () => {
      await user.send("sequence/flow", "a");
      return (await user.delivering("Sequence", "flow")).message;
    };
    await expect
      .poll(look, { timeout: 40_000, interval: 1_000 })
      .toContain(`calls to ${hung.url} get no answer`);
  });

  test("a paused step does not hide a later one that fails", async ({ user, service, expect }) => {
    const [first, second] = [await service(replying), await service(() => 503)];
    const failing = { name: "ship", ...at(second), delivery: { retry: 1_000, ...QUICK } };
    await user.apply(sequence("flow", [{ name: "charge", ...at(first) }, failing]));
    await user.send("sequence/flow", "a");
    await expect.poll(() => user.delivering("Sequence", "flow")).toMatchObject({ status: "False" });

    await user.must(["pause", "sequence/flow", "--step", "charge"]);

    expect(await reasonsFor(user, "Sequence", "flow")).toEqual(allSay("Failing"));
  });
});

function deferred() {
  let resolve!: () => void;
  const promise = new Promise<void>((settle) => (resolve = settle));
  return { promise, resolve };
}
