import { expect } from "vitest";
import { at, echo, ids, parallel, ref, replying, sequence, test } from "../harness/index.ts";

const QUICK = { backoffDelay: "10ms" };

test("an event passes through each step in turn, and on to the reply", async ({
  user,
  service,
}) => {
  const first = await service((call) => echo(call, { "ce-type": "after.first" }));
  const second = await service((call) => echo(call, { "ce-type": "after.second" }));
  const end = await service();
  await user.apply(sequence("flow", [at(first), { subscriber: at(second) }], { reply: at(end) }));

  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  const types = [first, second, end].map(({ calls }) =>
    calls.map(({ headers }) => headers["ce-type"]),
  );
  expect(types).toEqual([["test.event"], ["after.first"], ["after.second"]]);
  expect(first.calls[0].headers).toMatchObject({ prefer: "reply", "kn-namespace": user.namespace });
  expect(end.calls[0].headers.prefer).toBeUndefined();
});

test("with no delivery anywhere, one failure is a stored dead letter", async ({
  user,
  service,
}) => {
  const first = await service((call) => (call.id === "e3" ? 500 : echo(call)));
  const second = await service();
  await user.apply(sequence("flow", [at(first), at(second)]));

  await user.send("sequence/flow", ...ids(6));
  await user.drained("sequence/flow");

  expect(second.ids.toSorted()).toEqual(["e0", "e1", "e2", "e4", "e5"]);
  expect(await user.deadLetters("sequence/flow")).toMatchObject([
    {
      subscription: "flow-kn-sequence-0",
      reason: "status",
      code: 500,
      attempts: 1,
      event: { id: "e3" },
    },
  ]);
});

test("a step's policy is its own, and its sink gets that step's input", async ({
  user,
  service,
}) => {
  const first = await service((call) => echo(call, { "ce-type": "after.first" }));
  const [second, third, sink] = [await service(() => 500), await service(), await service()];
  const delivery = { retry: 2, ...QUICK, deadLetterSink: at(sink) };
  await user.apply(sequence("flow", [at(first), { ...at(second), delivery }, at(third)]));

  await user.send("sequence/flow", "a");
  await expect.poll(() => sink.ids).toEqual(["a"]);
  await user.drained("sequence/flow");

  expect([first, second, third].map(({ calls }) => calls.length)).toEqual([1, 3, 0]);
  expect(sink.calls[0].headers["ce-type"]).toBe("after.first");
});

test.for(["filter", "subscriber"])(
  "a branch's policy covers its %s, and no other branch",
  async (failing, { user, service }) => {
    const filter = await service(failing === "filter" ? () => 500 : replying);
    const subscriber = await service(() => 500);
    const [other, end, sink] = [await service(() => 500), await service(), await service()];
    const delivery = { retry: 2, ...QUICK, deadLetterSink: at(sink) };
    const branches = [
      { filter: at(filter), subscriber: at(subscriber), delivery },
      { subscriber: at(other) },
    ];
    await user.apply(parallel("flow", branches, { reply: at(end) }));

    await user.send("parallel/flow", "a");
    await expect.poll(() => sink.ids).toEqual(["a"]);
    await user.drained("parallel/flow");

    const calls = [filter, subscriber, other, end].map((each) => each.calls.length);
    expect(calls).toEqual(failing === "filter" ? [3, 0, 1, 0] : [1, 3, 1, 0]);
  },
);

test("every branch gets every event that its filter passes on", async ({ user, service }) => {
  const even = await service((call) =>
    Number(call.id.slice(1)) % 2 === 0 ? echo(call, { "ce-type": "filtered" }) : 204,
  );
  const [some, all] = [await service(replying), await service(replying)];
  const [ownReply, flowReply] = [await service(), await service()];
  const branches = [
    { filter: at(even), subscriber: at(some), reply: at(ownReply) },
    { subscriber: at(all) },
  ];
  await user.apply(parallel("flow", branches, { reply: at(flowReply) }));

  await user.send("parallel/flow", ...ids(4));
  await user.drained("parallel/flow");

  expect(ownReply.ids.toSorted()).toEqual(["e0", "e2"]);
  expect(some.calls.map(({ headers }) => headers["ce-type"])).toEqual(["filtered", "filtered"]);
  expect(flowReply.ids.toSorted()).toEqual(ids(4));
});

test("each field comes from the step, the flow, the template or the default", async ({
  user,
  service,
}) => {
  const step = await service();
  const template = { delivery: { retry: 1, timeout: "PT9S", backoffPolicy: "linear" } };
  await user.apply(
    sequence("flow", [{ ...at(step), delivery: { retry: 3 } }], {
      delivery: { retry: 2, timeout: "PT7S" },
      channelTemplate: { ...ref("Channel", "").ref, name: undefined, spec: template },
    }),
  );

  expect((await user.get("Subscription", "flow-kn-sequence-0")).status.delivery).toMatchObject({
    retry: 3,
    timeout: "PT7S",
    backoffPolicy: "linear",
    backoffDelay: "PT0.2S",
  });
  const description = await user.must(["describe", "sequence/flow"]);
  expect(description).toContain("retry 3 (from the step)");
  expect(description).toContain("timeout 7s (from the flow)");
  expect(description).toContain("backoffPolicy linear (from the channelTemplate)");
  expect(description).toContain("after 4 attempts, with 1.2s of waits");
});

test("flows that reply into each other become Ready", async ({ user, service }) => {
  const out = await service((call) => (call.attempt === 1 ? echo(call) : 202));
  const back = await service(replying);
  await user.apply(
    sequence("out", [at(out)], { reply: ref("Parallel", "back") }),
    parallel("back", [{ subscriber: at(back) }], { reply: ref("Sequence", "out") }),
  );

  await user.send("sequence/out", "a");

  await expect.poll(() => [out.ids, back.ids]).toEqual([["a", "a"], ["a"]]);
});

test("statuses have Knative's shapes", async ({ user, service }) => {
  const step = await service();
  await user.apply(
    sequence("s.v1", [at(step), at(step)]),
    parallel("p", [{ subscriber: at(step) }]),
  );
  const ready = { type: "Ready", status: "True" };
  const channel = (name: string) => ({ channel: { kind: "Channel", name }, ready });
  const subscription = (name: string) => ({ subscription: { kind: "Subscription", name }, ready });

  expect((await user.get("Sequence", "s.v1")).status).toMatchObject({
    observedGeneration: 1,
    address: {
      url: user.addressOf("sequence/s.v1"),
      subject: `millrace.sequences.${user.namespace}.s_v1`,
    },
    channelStatuses: [channel("s.v1-kn-sequence-0"), channel("s.v1-kn-sequence-1")],
    subscriptionStatuses: [subscription("s.v1-kn-sequence-0"), subscription("s.v1-kn-sequence-1")],
  });
  expect((await user.get("Parallel", "p")).status).toMatchObject({
    ingressChannelStatus: channel("p-kn-parallel"),
    branchStatuses: [
      {
        filterSubscriptionStatus: subscription("p-kn-parallel-filter-0"),
        filterChannelStatus: channel("p-kn-parallel-0"),
        subscriberSubscriptionStatus: subscription("p-kn-parallel-0"),
      },
    ],
  });
});
