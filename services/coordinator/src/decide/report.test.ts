import { conditionOf, type Manifest, type Status } from "@millrace/model";
import { expect, test } from "vitest";
import { parallel, pingSource, running, Scenario, sequence, service } from "./flow.fixtures.ts";

const created = (flow: Manifest) => new Scenario(flow).turn();

function statusWritten(given: Scenario): Status {
  return given.decide().effects.find((effect) => effect.kind === "writeRecord")!.record.status;
}

const because = (text: string) => expect.stringContaining(text);

test.each<{ name: string; given: Scenario; want: Record<string, object> }>([
  {
    name: "a Sequence whose children are pending is Unknown",
    given: created(sequence("a")),
    want: { Ready: { status: "Unknown" }, ChannelsReady: { reason: "ChannelsNotReady" } },
  },
  {
    name: "a Parallel whose children are pending is False, as in Knative",
    given: created(parallel("a")),
    want: { Ready: { status: "False" } },
  },
  {
    name: "a flow is Ready once its children are, and its steps have reported",
    given: created(sequence("a", "b")).childrenReady(),
    want: { Ready: { status: "True" } },
  },
  {
    name: "a step's stored status does not count without its report",
    given: created(sequence("a")).childrenReady().loseMail(),
    want: { Ready: { status: "Unknown" }, ChannelsReady: { status: "True" } },
  },
  {
    name: "a report from before an edit does not count",
    given: running(sequence("a")).edit(sequence("b")).turn().childrenReady().loseMail(),
    want: { Ready: { status: "Unknown" } },
  },
  {
    name: "a failed step is blamed before one that is only pending",
    given: created(sequence("a", "b"))
      .childrenReady()
      .loseMail()
      .childFails("Subscription 1", "no"),
    want: { SubscriptionsReady: { message: "step 1: no" } },
  },
  {
    name: "only the entry Channel decides whether the flow has an address",
    given: running(sequence("a", "b")).childFails("Channel 1", "no"),
    want: { Addressable: { status: "True" }, ChannelsReady: { status: "Unknown" } },
  },
  {
    name: "a former step does not keep a flow from being Ready",
    given: running(sequence("a", "b"))
      .edit(sequence("a"))
      .turn()
      .childrenReady()
      .childFails("Subscription 1", "no"),
    want: { Ready: { status: "True" } },
  },
  {
    name: "a PingSource is Deployed once its children are Ready",
    given: created(pingSource(service("a"))).childrenReady(),
    want: { Deployed: { status: "True" }, Ready: { status: "True" } },
  },
  {
    name: "a PingSource whose sink does not exist says so",
    given: created(pingSource({ ref: { name: "nowhere" } })),
    want: {
      SinkProvided: { status: "False", message: because("nowhere") },
      Deployed: { status: "Unknown" },
    },
  },
])("$name", ({ given, want }) => {
  const status = statusWritten(given);
  const conditions = Object.keys(want).map((type) => [type, conditionOf(status, type)]);
  expect(Object.fromEntries(conditions)).toMatchObject(want);
});

test("a step whose report was lost is asked again, and the coordinator waits for it", () => {
  const given = created(sequence("a")).childrenReady().loseMail();

  expect(given.nextEffects()).toEqual(["writeRecord", "send report to Subscription 0"]);
  expect(given.decide().waiting).toBe(true);
});

test("a Parallel's status lists each branch with its own three children", () => {
  const branch = (index: number) => ({
    filterSubscriptionStatus: { subscription: { name: `f-kn-parallel-filter-${index}` } },
    filterChannelStatus: { channel: { name: `f-kn-parallel-${index}` } },
    subscriberSubscriptionStatus: { subscription: { name: `f-kn-parallel-${index}` } },
  });

  expect(statusWritten(created(parallel("a", "b")))).toMatchObject({
    ingressChannelStatus: { channel: { name: "f-kn-parallel" } },
    branchStatuses: [branch(0), branch(1)],
  });
});
