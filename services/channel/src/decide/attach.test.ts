import { type ChannelMessage, nameOf, type Revision, send } from "@millrace/model";
import { expect, test } from "vitest";
import { type Attachment, attach } from "./attach.ts";
import {
  attachedAt,
  attachMessage,
  binding,
  CHANNEL,
  policy,
  revision,
  subscription,
  view,
} from "./channel.fixtures.ts";
import type { ChannelEffect } from "./effects.ts";
import type { ChannelView } from "./view.ts";

interface Row {
  readonly name: string;
  readonly given: Partial<ChannelView> & { mail?: ChannelMessage[]; served?: Revision };
  readonly want: Partial<Attachment>;
}

const A = subscription("a");
const to = nameOf(A);
const HELD = { ...binding(1), hold: "no such Endpoint" };
const HOLDING = { revision: revision(1), action: { kind: "hold", message: HELD.hold } } as const;

const offer = (number: number) => attachMessage(policy(number));
const serving = (number: number): ChannelMessage => ({
  kind: "serving",
  revision: revision(number),
});
const serve = (number: number) =>
  send({ to: "dispatchers", message: { kind: "serve", binding: binding(number) } });
const answer = (ready: boolean) =>
  send({ to, message: { kind: "subscriberReady", revision: revision(1), ready } });
const setPolicy = (number: number): ChannelEffect => ({
  kind: "setPolicy",
  binding: binding(number),
  policy: policy(number),
});
const raiseBinding = (number: number, from?: number): ChannelEffect => ({
  kind: "raiseBinding",
  binding: binding(number),
  previous: from === undefined ? undefined : binding(from),
});

const CREATE: ChannelEffect = { kind: "createConsumer", channel: CHANNEL, uid: "a" };
const READY = { uid: "a", observedGeneration: 1, ready: "True" } as const;
const notReady = (message: string) => ({ ...READY, ready: "False", message }) as const;
const AWAITS_DISPATCHER = { status: notReady("no dispatcher serves it yet"), waiting: true };
const AWAITS_POLICY = { status: notReady("its policy has not arrived") };
const SERVED = { status: READY, served: revision(1) };

test.each<Row>([
  {
    name: "a new Subscription gets its consumer before any policy arrives",
    given: {},
    want: { ...AWAITS_POLICY, work: [CREATE] },
  },
  {
    name: "a first policy is stored before its binding, and dispatchers are asked to serve it",
    given: { mail: [offer(1)] },
    want: {
      ...AWAITS_DISPATCHER,
      work: [CREATE, setPolicy(1), raiseBinding(1)],
      messages: [serve(1)],
    },
  },
  {
    name: "a policy for an earlier Channel of the same name is ignored",
    given: { mail: [attachMessage(policy(1), "earlier")] },
    want: { ...AWAITS_POLICY, work: [CREATE] },
  },
  {
    name: "the newest of several policies wins, whatever their order",
    given: { ...attachedAt(1), served: revision(1), mail: [offer(2), offer(4), offer(3)] },
    want: { ...AWAITS_DISPATCHER, work: [setPolicy(4), raiseBinding(4, 1)], messages: [serve(4)] },
  },
  {
    name: "a late policy does not lower the binding",
    given: { ...attachedAt(2), mail: [offer(1)] },
    want: { ...AWAITS_DISPATCHER, messages: [serve(2)] },
  },
  {
    name: "a turn that stopped after storing the policy is finished",
    given: { ...attachedAt(1), consumers: new Map([["a", revision(2)]]), mail: [offer(2)] },
    want: { ...AWAITS_DISPATCHER, work: [raiseBinding(2, 1)], messages: [serve(2)] },
  },
  {
    name: "a dispatcher's answer makes it ready",
    given: { ...attachedAt(1), mail: [serving(1)] },
    want: { ...SERVED, messages: [answer(true)] },
  },
  {
    name: "a dispatcher's answer for an older revision does not",
    given: { ...attachedAt(2), mail: [serving(1)] },
    want: { ...AWAITS_DISPATCHER, messages: [serve(2)] },
  },
  {
    name: "once ready, it causes no effects",
    given: { ...attachedAt(1), served: revision(1) },
    want: SERVED,
  },
  {
    name: "a Subscription that asks again is answered again",
    given: { ...attachedAt(1), served: revision(1), mail: [offer(1)] },
    want: { ...SERVED, messages: [answer(true)] },
  },
  {
    name: "a policy that holds events is answered without waiting for a dispatcher",
    given: { mail: [attachMessage(HOLDING)] },
    want: {
      status: notReady(HELD.hold),
      work: [
        CREATE,
        { kind: "setPolicy", binding: HELD, policy: HOLDING },
        { kind: "raiseBinding", binding: HELD, previous: undefined },
      ],
      messages: [answer(false)],
    },
  },
  {
    name: "a held Subscription that has not asked gets no answer",
    given: { ...attachedAt(1), bindings: new Map([["a", HELD]]) },
    want: { status: notReady(HELD.hold) },
  },
  {
    name: "a policy that a stale actor overwrote is requested again",
    given: { ...attachedAt(2), consumers: new Map([["a", revision(1)]]), served: revision(2) },
    want: {
      status: notReady("its policy is being restored"),
      messages: [send({ to, message: { kind: "reattach" } })],
      waiting: true,
    },
  },
  {
    name: "a consumer that NATS lost is restored, and its policy is requested again",
    given: { ...attachedAt(1), consumers: new Map(), served: revision(1) },
    want: {
      status: notReady("its policy is being restored"),
      work: [{ kind: "restoreConsumer", channel: CHANNEL, uid: "a" }],
      messages: [send({ to, message: { kind: "reattach" } })],
      waiting: true,
    },
  },
  {
    name: "a consumer that JetStream refused is not tried again in the same turn",
    given: { refusals: new Map([["a", "too many consumers"]]), mail: [offer(1)] },
    want: { status: notReady("too many consumers"), waiting: true },
  },
])("$name", ({ given: { mail = [], served, ...given }, want }) => {
  expect(attach(view(given), A, mail, served)).toEqual({
    work: [],
    messages: [],
    waiting: false,
    ...want,
  });
});
