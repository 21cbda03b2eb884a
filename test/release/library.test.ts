import { describe, expect } from "vitest";
import { at, replying, sequence, test } from "../harness/index.ts";
import { releasedLibrary } from "./released.ts";

const { createClient, NotFoundError, RefusedError, TimeoutError } = releasedLibrary;
const target = "sequence/orders";

describe("the released millrace/client, against this build's server", () => {
  test("applies, reads and deletes resources", async ({ mesh, service }) => {
    const client = createClient({ server: mesh.url, namespace: "resources" });
    const step = { name: "charge", ...at(await service()), delivery: { retry: 3 } };
    const manifests = { objects: [sequence("orders", [step])] };
    const created = { resources: [{ target, action: "created" }], warnings: [] };

    expect(await client.apply(manifests, { dryRun: true })).toMatchObject(created);
    expect(await client.get(target)).toBeUndefined();
    expect(await client.apply(manifests)).toMatchObject(created);
    await client.wait(target, "ready");

    const healthy = { target, ready: true, paused: false, notes: [], backlog: 0, deadLetters: 0 };
    expect(await client.get(target)).toMatchObject(healthy);
    expect(await client.list("sequences")).toMatchObject([healthy]);
    expect(await client.describe(target)).toMatchObject({
      ...healthy,
      steps: [{ step: "charge", delivery: { retry: 3 }, givesUpAfterMs: 1_400 }],
    });

    await client.delete(target);
    expect(await client.list()).toEqual([]);
    await expect(client.describe(target)).rejects.toBeInstanceOf(NotFoundError);
    await expect(client.send(target, { type: "order" })).rejects.toBeInstanceOf(NotFoundError);
  });

  test("sends, watches, holds and finds events", async ({ mesh, service }) => {
    const client = createClient({ server: mesh.url, namespace: "events" });
    const receiver = await service(replying);
    await client.apply({ objects: [sequence("orders", [{ name: "charge", ...at(receiver) }])] });
    const sightings = await client.tail(target, { where: { id: "held" } });
    const send = (id: string) =>
      client.send(target, { id, type: "order", data: { n: 1 } }, { idempotencyKey: id });
    await send("finished");
    await client.wait(target, "drained");

    await client.pause(target);
    for (const id of ["held", "held", "finished"]) await send(id);

    const stream = sightings[Symbol.asyncIterator]();
    expect((await stream.next()).value).toMatchObject({
      state: "accepted",
      event: { id: "held", data: { n: 1 } },
    });
    await stream.return();
    expect(await client.get(target)).toMatchObject({ paused: true, backlog: 1 });
    expect(await client.find(target, { where: { "data.n": 1 } })).toMatchObject([
      { event: { id: "held" }, step: "charge", state: "waiting" },
    ]);
    await expect(client.wait(target, "drained", { timeoutMs: 200 })).rejects.toBeInstanceOf(
      TimeoutError,
    );
    await expect(client.delete(target)).rejects.toBeInstanceOf(RefusedError);

    await client.resume(target);
    await client.wait(target, "drained");
    expect(receiver.ids).toEqual(["finished", "held"]);
  });

  test("lists, replays and purges dead letters", async ({ mesh, service }) => {
    const client = createClient({ server: mesh.url, namespace: "letters" });
    const receiver = await service(() => ({ status: 422, body: "too dear" }));
    await client.apply({ objects: [sequence("orders", [{ name: "charge", ...at(receiver) }])] });
    for (const id of ["mended", "purged"]) {
      await client.send(target, { id, type: "order", data: { price: 600 } });
    }
    await client.wait(target, "drained");

    const { letters, hasMore } = await client.deadLetters({ target, where: { id: "mended" } });
    expect({ letters, hasMore }).toMatchObject({
      letters: [{ step: "charge", code: 422, attempts: 1, response: "too dear" }],
      hasMore: false,
    });
    receiver.behaviour = () => 202;
    const mended = { id: letters[0].id, data: { price: 6 } };
    expect(await client.replay(mended)).toEqual({ replayed: 1, kept: [] });
    expect(await client.purge({ target, all: true })).toEqual({ purged: 1 });
    await client.wait(target, "drained");

    expect(receiver.calls.slice(2).map(({ body }) => String(body))).toEqual(['{"price":6}']);
    expect((await client.deadLetters()).letters).toEqual([]);
  });
});
