import { expect } from "vitest";
import { sendMany } from "../harness/events.ts";
import {
  at,
  broker,
  channel,
  endpoint,
  eventHeaders,
  ids,
  ofType,
  replying,
  startUp,
  subscription,
  test,
  trigger,
  User,
} from "../harness/index.ts";

test("readers with one subscriber each call it, and a reply with nowhere to go is dropped", async ({
  user,
  service,
}) => {
  const [ofChannel, ofBroker] = [await service(replying), await service()];
  await user.apply(
    channel("c"),
    broker("b"),
    ...["one", "two"].flatMap((name) => [
      subscription(name, "c", at(ofChannel)),
      trigger(name, "b", at(ofBroker)),
    ]),
  );

  await Promise.all([user.send("channel/c", "a"), user.send("broker/b", "a")]);
  await Promise.all([user.drained("channel/c"), user.drained("broker/b")]);

  expect([...ofChannel.ids, ...ofBroker.ids]).toEqual(["a", "a", "a", "a"]);
  expect(await user.deadLetters()).toEqual([]);
});

test("a status shows where each destination resolved to, until it no longer does", async ({
  user,
  service,
}) => {
  const api = await service();
  const to = (uri) => ({ ref: "api", uri });
  const delivery = { deadLetterSink: to("/dead") };
  await user.apply(
    endpoint("api", api),
    channel("c", { delivery }),
    subscription("s", "c", to("/in"), { reply: to("/reply") }),
    broker("b", { delivery }),
    trigger("t", "b", to("/in")),
  );
  async function uris() {
    const statusOf = async (kind, name) => (await user.get(kind, name)).status;
    const { physicalSubscription } = await statusOf("Subscription", "s");
    const { subscriberUri, deadLetterSinkUri } = await statusOf("Trigger", "t");
    return {
      subscription: physicalSubscription,
      trigger: { subscriberUri, deadLetterSinkUri },
      channel: (await statusOf("Channel", "c")).deadLetterSinkUri,
      broker: (await statusOf("Broker", "b")).deadLetterSinkUri,
    };
  }
  const [subscriberUri, deadLetterSinkUri] = [`${api.url}/in`, `${api.url}/dead`];

  expect(await uris()).toEqual({
    subscription: { subscriberUri, replyUri: `${api.url}/reply`, deadLetterSinkUri },
    trigger: { subscriberUri, deadLetterSinkUri },
    channel: deadLetterSinkUri,
    broker: deadLetterSinkUri,
  });
  await user.must(["delete", "endpoint/api"]);
  await expect.poll(uris).toEqual({ subscription: {}, trigger: {} });
});

test("a changed filter leaves waiting events alone, and a plain body is a success", async ({
  user,
  service,
}) => {
  const subscriber = await service(() => ({ body: "thanks" }));
  await user.store(broker("b"), trigger("t", "b", { ref: "later" }));
  await user.must(["wait", "broker/b"]);
  await user.send("broker/b", "before");
  await expect.poll(() => user.must(["get", "trigger/t"])).toMatch(/ 1 +0 /);

  await user.apply(trigger("t", "b", at(subscriber), ofType("another")));
  await user.send("broker/b", "after");
  await user.drained("broker/b");

  expect(subscriber.ids).toEqual(["before"]);
  expect(await user.deadLetters()).toEqual([]);
});

test("Triggers share one backlog of copies, and when it is full the Broker comes to refuse", async ({
  defer,
  service,
}) => {
  const user = new User((await startUp(defer, ["--max-backlog", "4"])).url);
  const subscriber = await service();
  await user.apply(broker("b"), ...ids(2, "t").map((name) => trigger(name, "b", at(subscriber))));
  await user.must(["pause", "broker/b"]);
  await sendMany(user, "broker/b", ids(2, "routed"));
  await expect.poll(() => user.must(["get", "triggers"])).toMatch(/ 2 +0 .* 2 +0 /s);

  for (const id of ids(4, "unrouted")) {
    await expect.poll(() => user.post("broker/b", eventHeaders(id))).toMatchObject({ status: 202 });
  }

  expect(await user.post("broker/b", eventHeaders("over"))).toMatchObject({ status: 429 });
  await user.must(["resume", "broker/b"]);
  await user.drained("broker/b");
  const accepted = [...ids(2, "routed"), ...ids(4, "unrouted")];
  expect(subscriber.ids.toSorted()).toEqual(accepted.flatMap((id) => [id, id]));
});
