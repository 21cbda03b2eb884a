import type { ServerResponse } from "node:http";
import { connect, nanos } from "@nats-io/transport-node";
import { expect } from "vitest";
import { startOnCluster, WANTS_CLUSTER } from "../harness/clustered.ts";
import { eventIdsOf, sendMany, settled, withHeaders } from "../harness/events.ts";
import {
  at,
  type Defer,
  ids,
  Service,
  sequence,
  startNats,
  startServer,
  startUp,
  test,
  User,
} from "../harness/index.ts";
import { haltable, haltableGateway } from "../harness/inspection.ts";

/* A letter that its sink takes is copied to the second shelf, and then removed from the first. */

const VERBS = ["replay", "purge"];
const COPY = "PUB millrace.taken.";
const REMOVAL = "STREAM.MSG.DELETE.millrace_dead";

const flowOf = (step: Service, sink?: Service) =>
  sequence("flow", [at(step)], sink && { delivery: { deadLetterSink: at(sink) } });

/** A mesh with one dead letter, which its sink has been sent and has not answered yet. */
async function letterAtSink(defer: Defer) {
  const mesh = WANTS_CLUSTER
    ? await startOnCluster(defer, ["serve", "gateway"])
    : await startServer(defer, ["serve", "gateway", "--nats", (await startNats(defer)).url]);
  const serve = (name: string) => startServer(defer, ["serve", name, "--nats", mesh.nats]);
  const [dispatcher] = await Promise.all([
    haltable(defer, mesh, "subscription"),
    serve("channel"),
    serve("coordinator"),
  ]);
  const nats = await connect({ servers: mesh.nats });
  defer(() => nats.close());

  const held: ServerResponse[] = [];
  const step = await Service.start(defer, ({ attempt }) => (attempt === 1 ? 500 : 202));
  const sink = await Service.start(defer, ({ attempt }, response) =>
    attempt === 1 ? void held.push(response) : 202,
  );
  const user = new User(mesh.url);
  await user.apply(flowOf(step, sink));
  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");
  await expect.poll(() => sink.ids).toEqual(["a"]);

  const api = async (subject: string, body?: object) =>
    (
      await nats.request(`$JS.API.${subject}`, body && JSON.stringify(body), { timeout: 30_000 })
    ).json();
  const stream = (shelf: string) => api(`STREAM.INFO.millrace_${shelf}`);
  const stored = async () => ({
    dead: (await stream("dead")).state.messages,
    taken: (await stream("taken")).state.messages,
  });
  const take = () => held[0].end();

  /** Kills the dispatcher between the copy and the removal, longer ago than JetStream remembers. */
  async function crashInMove() {
    const { config } = await stream("taken");
    const forgetful = { ...config, duplicate_window: nanos(100) };
    expect(await api("STREAM.UPDATE.millrace_taken", forgetful)).not.toHaveProperty("error");
    const halted = dispatcher.haltAt(REMOVAL);
    take();
    await halted;
    await dispatcher.process.stop("SIGKILL");
    expect(await stored()).toEqual({ dead: 1, taken: 1 });
    const never = { "Nats-Expected-Last-Sequence": "999" };
    const resend = withHeaders({ "Nats-Msg-Id": "1", ...never });
    await expect
      .poll(async () => (await nats.request("millrace.barrier.taken", "", resend)).json())
      .toHaveProperty("error");
  }
  return { mesh, user, nats, step, dispatcher, serve, stored, take, crashInMove };
}

const removeAll = async (user: User, verb: string) =>
  expect(await user.must(["dead", verb, "--all"])).toBe(
    `1 dead letter ${verb === "replay" ? "replayed" : "purged"}\n`,
  );

test.for(VERBS)(
  "a letter is gone if its sink takes it after a %s has read it",
  async (verb, { defer }) => {
    const { mesh, user, step, stored, take } = await letterAtSink(defer);
    const second = await haltableGateway(defer, mesh, user.namespace);

    const halted = second.haltAt(REMOVAL);
    const removing = removeAll(second.user, verb);
    const goOn = await halted;
    take();
    await expect.poll(stored).toEqual({ dead: 0, taken: 1 });
    goOn();
    await removing;

    expect(await stored()).toEqual({ dead: 0, taken: 0 });
    await user.drained("sequence/flow");
    expect(step.ids).toEqual(verb === "replay" ? ["a", "a"] : ["a"]);
  },
);

test.for(VERBS)(
  "a copy that lands after a %s is dropped, with no help from its sender",
  async (verb, { defer }) => {
    const { user, nats, dispatcher, stored, take } = await letterAtSink(defer);
    const copies = nats.subscribe("millrace.taken.>", { max: 1 });
    await nats.flush();

    const halted = dispatcher.haltAt(COPY);
    take();
    const goOn = await halted;
    dispatcher.process.signal("SIGSTOP");
    await removeAll(user, verb);
    goOn();
    await copies[Symbol.asyncIterator]().next();
    await dispatcher.process.stop("SIGKILL");
    // This is refused, and only after the copy has been dealt with.
    await nats.request(
      "millrace.barrier.taken",
      "",
      withHeaders({ "Nats-Expected-Last-Sequence": "999" }),
    );

    expect(await stored()).toEqual({ dead: 0, taken: 0 });
  },
);

test.for(VERBS)(
  "a letter is gone if a %s comes between its copy and its removal",
  async (verb, { defer }) => {
    const { user, dispatcher, stored, take } = await letterAtSink(defer);

    const halted = dispatcher.haltAt(REMOVAL);
    take();
    const goOn = await halted;
    await removeAll(user, verb);
    goOn();
    await settled(user, "sequence/flow");

    expect(await stored()).toEqual({ dead: 0, taken: 0 });
  },
);

test.for(VERBS)(
  "a %s removes a letter that a crash left on both shelves",
  async (verb, { defer }) => {
    const { user, stored, crashInMove } = await letterAtSink(defer);
    await crashInMove();

    await removeAll(user, verb);

    expect(await stored()).toEqual({ dead: 0, taken: 0 });
  },
);

test("that holds too once its flow is made anew, with no sink", async ({ defer }) => {
  const { user, step, serve, stored, crashInMove } = await letterAtSink(defer);
  await crashInMove();
  await serve("subscription");
  await user.must(["delete", "sequence/flow", "--force"]);
  await user.apply(flowOf(step));

  await removeAll(user, "purge");

  expect(await stored()).toEqual({ dead: 0, taken: 0 });
});

test("a letter that was copied again after a crash is listed once, and goes whole", async ({
  defer,
}) => {
  const { user, serve, stored, crashInMove } = await letterAtSink(defer);
  await crashInMove();
  await serve("subscription");
  await expect.poll(stored).toEqual({ dead: 0, taken: 2 });

  const letters = await user.deadLetters();
  expect(eventIdsOf(letters)).toEqual(["a"]);
  expect(await user.must(["dead", "purge", "--id", letters[0].id])).toBe("1 dead letter purged\n");

  expect(await stored()).toEqual({ dead: 0, taken: 0 });
});

test("no letter is left by a purge that runs while the sink takes hundreds", async ({
  user,
  service,
}) => {
  const step = await service(() => 500);
  let open: (status: number) => void;
  const gate = new Promise<number>((resolve) => (open = resolve));
  const sink = await service(() => gate);
  await user.apply(flowOf(step, sink));
  await sendMany(user, "sequence/flow", ids(500));
  await user.drained("sequence/flow");

  // The answer's headers come as the purge begins.
  const answer = await fetch(`${user.url}/millrace/v1/dead-letters/purge`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ namespace: user.namespace }),
  });
  open!(202);
  expect(await answer.text()).toContain('"done":500');
  await settled(user, "sequence/flow");

  expect(eventIdsOf(await user.deadLetters())).toEqual([]);
});

test("a purge costs a full second shelf no more than its oldest letter", async ({
  defer,
  service,
}) => {
  const user = new User((await startUp(defer, ["--max-dead-letters", "4"])).url);
  const sink = await service(({ id }) => (id.startsWith("taken") ? 202 : 400));
  await user.apply(flowOf(await service(() => 500), sink));
  for (const id of [...ids(4, "taken"), ...ids(4, "refused")]) {
    await user.send("sequence/flow", id);
    await settled(user, "sequence/flow");
  }

  expect(await user.must(["dead", "purge", "--limit", "4"])).toBe("4 dead letters purged\n");

  expect(eventIdsOf(await user.deadLetters()).slice(-3)).toEqual(["taken1", "taken2", "taken3"]);
});
