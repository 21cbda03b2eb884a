import { type ChannelMessage, conditionOf, type StatusRecord } from "@millrace/model";
import { describe, expect, test } from "vitest";
import {
  attachedAt,
  attachMessage,
  BROKER,
  CHANNEL,
  deleting,
  NOW,
  policy,
  revision,
  subscription,
  view,
} from "./channel.fixtures.ts";
import { decideChannel } from "./channel.ts";
import type { ChannelEffect } from "./effects.ts";
import type { ChannelView } from "./view.ts";

type Given = Partial<ChannelView> & { readonly mail?: ChannelMessage[] };

interface Row {
  readonly name: string;
  readonly given: Given;
  /** The effects in order, as {@link summaryOf} gives them. */
  readonly want: string[];
  readonly waiting?: boolean;
}

const [A, B] = [subscription("a"), subscription("b")];
const OWNER = { apiVersion: "flows.knative.dev/v1", kind: "Sequence", name: "flow" } as const;
const FLOW_CHANNEL: typeof CHANNEL = {
  ...CHANNEL,
  metadata: {
    ...CHANNEL.metadata,
    ownerReferences: [{ ...OWNER, uid: "flow", controller: true }],
  },
};
const A_REFUSED = new Map([["a", "too many consumers"]]);

const decide = ({ mail = [], ...given }: Given) => decideChannel(view(given), mail, NOW);

/** An effect's kind, and the Subscription or message that it is about. */
function summaryOf(effect: ChannelEffect): string {
  if (effect.kind === "send") return `send ${effect.message.kind}`;
  if ("binding" in effect) return `${effect.kind} ${effect.binding.revision.uid}`;
  if ("readers" in effect) return `${effect.kind} ${effect.readers}`;
  return "channel" in effect && "uid" in effect ? `${effect.kind} ${effect.uid}` : effect.kind;
}

function summaryOfDecision(given: Given) {
  const { effects, waiting } = decide(given);
  return { effects: effects.map(summaryOf), waiting };
}

function recordWritten(given: Given): StatusRecord<"Channel"> {
  const write = decide(given).effects.find((effect) => effect.kind === "writeRecord");
  return write!.record as StatusRecord<"Channel">;
}

describe("opening", () => {
  test.each<Row>([
    {
      name: "a new stream opens only after its consumers exist",
      given: { stream: "missing", subscriptions: [A, B] },
      want: ["createStream", "createConsumer a", "createConsumer b", "openStream", "writeRecord"],
    },
    {
      name: "a new Broker opens only after its router is bound",
      given: { stream: "missing", channel: BROKER },
      want: ["createStream", "createConsumer hub", "raiseBinding hub", "openStream", "writeRecord"],
    },
    {
      name: "outdated settings are applied, and checked again soon",
      given: { stream: "outdated" },
      want: ["openStream", "writeRecord"],
      waiting: true,
    },
    {
      name: "one refused consumer does not keep the stream closed for the others",
      given: { stream: "closed", subscriptions: [A, B], refusals: A_REFUSED },
      want: ["createConsumer b", "openStream", "writeRecord"],
      waiting: true,
    },
    {
      name: "the stream stays closed if every consumer is refused",
      given: { stream: "closed", subscriptions: [A], refusals: A_REFUSED },
      want: ["writeRecord"],
      waiting: true,
    },
    {
      name: "a flow's stream stays closed if any consumer is refused",
      given: {
        channel: FLOW_CHANNEL,
        stream: "closed",
        subscriptions: [A, B],
        refusals: A_REFUSED,
      },
      want: ["createConsumer b", "writeRecord"],
      waiting: true,
    },
  ])("$name", ({ given, want, waiting = false }) => {
    expect(summaryOfDecision(given)).toEqual({ effects: want, waiting });
  });
});

describe("attaching and detaching", () => {
  test.each<Row>([
    {
      name: "a policy reaches only its own Subscription, and messages follow the status",
      given: { subscriptions: [A, B], mail: [attachMessage(policy(1, "b"))] },
      want: [
        "createConsumer a",
        "createConsumer b",
        "setPolicy b",
        "raiseBinding b",
        "writeRecord",
        "send serve",
      ],
      waiting: true,
    },
    {
      name: "a consumer is deleted first, to make room for the others",
      given: { ...attachedAt(1), subscriptions: [B, deleting(A)], isRetentionOutdated: true },
      want: ["deleteConsumer a", "reconcileRetention 1", "createConsumer b", "writeRecord"],
    },
    {
      name: "the consumer of a Subscription that only seems to be missing is kept",
      given: attachedAt(1),
      want: ["writeRecord"],
    },
    {
      name: "a recorded deletion removes the consumer",
      given: { ...attachedAt(1), isDeleted: (uid) => uid === "a" },
      want: ["deleteConsumer a", "writeRecord"],
    },
    {
      name: "a detachment that left only the binding is finished",
      given: { ...attachedAt(1), consumers: new Map(), subscriptions: [deleting(A)] },
      want: ["deleteConsumer a", "writeRecord"],
    },
  ])("$name", ({ given, want, waiting = false }) => {
    expect(summaryOfDecision(given)).toEqual({ effects: want, waiting });
  });
});

describe("a Channel that is being deleted", () => {
  test.each<Row>([
    {
      name: "still attaches the Subscriptions that drain it, and is not opened again",
      given: { channel: deleting(CHANNEL), stream: "closed", subscriptions: [A] },
      want: ["createConsumer a", "writeRecord", "retire"],
      waiting: true,
    },
    {
      name: "gets no new stream",
      given: { channel: deleting(CHANNEL), stream: "missing", subscriptions: [A] },
      want: ["retire"],
      waiting: true,
    },
    {
      name: "is retired at once if that is forced",
      given: { channel: deleting(CHANNEL, true), subscriptions: [A] },
      want: ["retire"],
      waiting: true,
    },
  ])("$name", ({ given, want, waiting = false }) => {
    expect(summaryOfDecision(given)).toEqual({ effects: want, waiting });
  });
});

describe("the status", () => {
  test.each<[string, Given, string]>([
    ["is Ready while a subscriber is not", { subscriptions: [A] }, "True"],
    ["is Ready while its sink does not resolve", { sink: { problem: "no such sink" } }, "True"],
    [
      "stays Ready if an open stream's consumer is refused",
      { subscriptions: [A], refusals: A_REFUSED },
      "True",
    ],
    [
      "is not Ready if a refusal keeps the stream closed",
      { stream: "closed", subscriptions: [A], refusals: A_REFUSED },
      "False",
    ],
  ])("%s", (_name, given, want) => {
    expect(conditionOf(recordWritten(given).status, "Ready")?.status).toBe(want);
  });

  test("remembers a dispatcher's answer, so the next turn has nothing to do", () => {
    const given = { ...attachedAt(1), subscriptions: [A] };
    const record = recordWritten({ ...given, mail: [{ kind: "serving", revision: revision(1) }] });

    expect(record.served).toEqual([revision(1)]);
    expect(decide({ ...given, record })).toEqual({ effects: [], waiting: false });
  });
});
