import { expect } from "vitest";
import {
  at,
  type Behaviour,
  broker,
  type Call,
  channel,
  echo,
  endpoint,
  ids,
  parallel,
  sequence,
  type Service,
  subscription,
  trigger,
} from "../harness/index.ts";
import type { ReleasedUser } from "./released.ts";

/** Why an event has not passed the next path on its way. One that is `waiting` has had no call. */
type State = "waiting" | "retrying" | "inCall" | "dead";

interface Group {
  name: string;
  target: string;
  state: State;
  /** The paths of the service that each event has yet to pass. It is stored for the first. */
  rest: string[];
}

const EVENTS_IN_GROUP = 3;

const group = (name: string, target: string, state: State, ...rest: string[]): Group => ({
  name,
  target,
  state,
  rest,
});

const GROUPS = [
  group("first-step", "sequence/orders", "retrying", "/orders/a", "/orders/b", "/orders/c"),
  group("later-step", "sequence/orders", "retrying", "/orders/b", "/orders/c"),
  group("in-call", "sequence/orders", "inCall", "/orders/b", "/orders/c"),
  group("dead", "sequence/orders", "dead", "/orders/b", "/orders/c"),
  group("paused", "sequence/paused", "waiting", "/paused/b", "/paused/c"),
  group("former-step", "sequence/edited", "retrying", "/edited/b", "/edited/c"),
  group("dead-at-former-step", "sequence/edited", "dead", "/edited/b", "/edited/c"),
  group("former-branch", "parallel/branches", "retrying", "/branches/filter", "/branches/removed"),
  group("no-endpoint", "channel/shared", "waiting", "/shared/behind"),
  group("ordered-first", "channel/ordered", "retrying", "/ordered"),
  group("ordered-next", "channel/ordered", "waiting", "/ordered"),
  group("taken", "channel/with-sink", "dead", "/with-sink"),
  group("untaken", "channel/with-sink", "dead", "/with-sink"),
  group("trigger-retrying", "broker/events", "retrying", "/triggers/trigger-retrying"),
  group("trigger-paused", "broker/events", "waiting", "/triggers/trigger-paused"),
  group("trigger-dead", "broker/events", "dead", "/triggers/trigger-dead"),
];

/** One event for each of a group's ids. Of those that share an ordered key, only one can fail. */
export const EVENTS = GROUPS.flatMap(({ name, ...place }) =>
  ids(name === "ordered-first" ? 1 : EVENTS_IN_GROUP, `${name}-`).map((id) => ({ id, ...place })),
);

export const TARGETS = [...new Set(GROUPS.map(({ target }) => target))];

export const SINK = "/sink";

/** The events whose dead letters the sink does not take until the service is healthy. */
export const UNTAKEN = ids(EVENTS_IN_GROUP, "untaken-");

/** A Trigger's reply would go back into its Broker, so its subscriber gives none. */
const healthy = (call: Call) => (call.path.startsWith("/triggers/") ? 202 : echo(call));

/** Keeps each event where it is. `inCall` is the answer to those that were in a call. */
export function holding(inCall: number | undefined): Behaviour {
  return (call) => {
    if (call.path === SINK) return UNTAKEN.includes(call.id) ? 503 : 202;
    const event = EVENTS.find(({ id, rest }) => id === call.id && rest[0] === call.path);
    if (!event) return healthy(call);
    return { waiting: 503, retrying: 503, inCall, dead: 400 }[event.state];
  };
}

/** Whether it is one of the calls that go on while events are held. */
export function isRetry({ id, path }: Call) {
  if (path === SINK) return UNTAKEN.includes(id);
  const event = EVENTS.find((each) => each.id === id && each.rest[0] === path);
  return event?.state === "retrying" || event?.state === "inCall";
}

const PATIENT = { retry: 10_000, backoffDelay: "500ms", backoffMax: "500ms" };
const PAUSES = [["sequence/paused", { step: "b" }], ["trigger/trigger-paused"]];

const behind = ({ url }: Service) => endpoint("behind", { url: `${url}/shared/behind` });

/** Leaves `EVENTS` unfinished in the mesh, and resolves once each is in its state. */
export async function storeEvents(user: ReleasedUser, service: Service) {
  const { client } = user;
  const to = (path: string) => at({ url: service.url + path });
  const flow = (name: string, steps: string[]) =>
    sequence(
      name,
      steps.map((step) => ({ name: step, ...to(`/${name}/${step}`) })),
      { delivery: PATIENT },
    );
  const branches = (...list: object[]) => parallel("branches", list, { delivery: PATIENT });
  const kept = { subscriber: to("/branches/kept") };
  const triggers = ["trigger-retrying", "trigger-paused", "trigger-dead"].map((name) =>
    trigger(name, "events", to(`/triggers/${name}`), { filters: [{ prefix: { id: name } }] }),
  );

  service.behaviour = holding(undefined);
  await user.apply(
    ...["orders", "paused", "edited"].map((name) => flow(name, ["a", "b", "c"])),
    branches({ filter: to("/branches/filter"), subscriber: to("/branches/removed") }, kept),
    channel("shared"),
    subscription("ahead", "shared", to("/shared/ahead")),
    subscription("behind", "shared", { ref: "behind" }),
    behind(service),
    channel("ordered"),
    subscription("ordered", "ordered", to("/ordered"), { delivery: { ...PATIENT, ordered: true } }),
    channel("with-sink"),
    subscription("with-sink", "with-sink", to("/with-sink"), {
      delivery: { deadLetterSink: to(SINK) },
    }),
    broker("events", { delivery: PATIENT }),
    trigger("all", "events", to("/triggers/all")),
    ...triggers,
  );
  // With finished events ahead of them, the sequences of one event differ from step to step.
  for (const target of TARGETS) await user.send(target, `finished-${target}`);
  for (const target of TARGETS) await client.wait(target, "drained");

  for (const pause of PAUSES) await client.pause(...pause);
  await client.delete("endpoint/behind");
  await expect.poll(() => user.ready("Subscription", "behind")).toMatchObject({ status: "False" });
  for (const { target, id } of EVENTS) await user.send(target, id);
  await awaitStates(user, service);

  await user.apply(flow("edited", ["a", "c"]), branches(kept));
}

async function awaitStates(user: ReleasedUser, service: Service) {
  const wasCalled = (id: string, path: string) =>
    service.calls.some((call) => call.id === id && call.path === path);
  const called = EVENTS.filter(({ state }) => state !== "waiting");
  await expect.poll(() => called.filter(({ id, rest }) => !wasCalled(id, rest[0]))).toEqual([]);
  await expect.poll(() => UNTAKEN.filter((id) => !wasCalled(id, SINK))).toEqual([]);

  // A backlog falls only once the acknowledgement is stored, so a kill will repeat nothing else.
  for (const target of TARGETS) {
    const unfinished = EVENTS.filter((event) => event.target === target && event.state !== "dead");
    await expect.poll(() => user.backlog(target), { message: target }).toBe(unfinished.length);
  }
  await expect.poll(() => user.backlog("subscription/ahead")).toBe(0);
  await expect.poll(() => user.backlog("subscription/paused-kn-sequence-0")).toBe(0);
  const taken = async () =>
    (await user.client.deadLetters()).letters.filter(({ takenBySink }) => takenBySink);
  await expect.poll(taken).toHaveLength(EVENTS_IN_GROUP);
}

/** Does what an operator would to let every event finish, and resolves when all have. */
export async function finishEvents(user: ReleasedUser, service: Service) {
  const { client } = user;
  service.behaviour = healthy;
  for (const pause of PAUSES) await client.resume(...pause);
  await client.apply({ objects: [behind(service)] });

  const untaken = async () =>
    (await client.deadLetters({ target: "channel/with-sink" })).letters.filter(
      ({ takenBySink }) => !takenBySink,
    );
  await expect.poll(untaken).toEqual([]);
  const dead = EVENTS.filter(({ state }) => state === "dead");
  expect(await client.replay({ all: true })).toEqual({ replayed: dead.length, kept: [] });
  for (const target of TARGETS) await client.wait(target, "drained");
}
