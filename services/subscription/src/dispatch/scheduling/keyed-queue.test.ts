import { ACK, NAK, TERM } from "@millrace/store";
import { expect, test } from "vitest";
import { KeyedQueue } from "./keyed-queue.ts";

const RETRY = { kind: "nak", delayMs: 20 };

/** A queue for a consumer that has delivered sequences 1 to `delivered`, none of them acked yet. */
function setUp(delivered: number, scripts = {}) {
  const guard = {
    fence: { isClosed: false, lastSeen: { action: { ordered: true } } },
    leaseState: "ours",
    leaseTerm: 1,
  };
  const consumer = { deliveredUpTo: delivered, inProgress: delivered, reads: 0 };
  const readConsumer = async () => (consumer.reads++, consumer);
  const queue = new KeyedQueue(guard, { inTurn: (run) => run({}) }, readConsumer, console);
  const attempts: string[] = [];
  let position = 0;

  /** `name` is a key and a sequence, such as `a1`. */
  function add(name: string) {
    const hold = { mayWait: () => true, release() {}, async regain() {} };
    const message = { sequence: Number(name.slice(1)), position: ++position, hold };
    return queue.add(name[0], message, 1, async () => {
      attempts.push(name);
      return scripts[name]?.shift() ?? ACK;
    });
  }
  /** As the consumer loop does once JetStream has confirmed an ack. */
  function confirm({ kind, confirmation }) {
    consumer.inProgress--;
    confirmation.onEnd(true);
    return kind;
  }
  return { guard, consumer, attempts, add, confirm };
}

test.each([
  ["one key goes in order", ["a1", "a2", "a3"], {}, ["a1", "a2", "a3"]],
  ["a redelivered event goes in front", ["a2", "a3", "a1"], {}, ["a1", "a2", "a3"]],
  ["a retry holds up its key", ["a1", "a2"], { a1: [RETRY, RETRY] }, ["a1", "a1", "a1", "a2"]],
  ["and no other key", ["a1", "b2", "a3"], { a1: [RETRY] }, ["a1", "b2", "a1", "a3"]],
  ["a dead letter lets its key go on", ["a1", "a2"], { a1: [TERM] }, ["a1", "a2"]],
])("%s", async (_name, arrivals, scripts, expected) => {
  const { attempts, add, confirm } = setUp(arrivals.length, scripts);

  await Promise.all(arrivals.map((name) => add(name).then(confirm)));

  expect(attempts).toEqual(expected);
});

test("no key goes on while an earlier event is missing", async () => {
  const { consumer, attempts, add, confirm } = setUp(2);

  const later = add("b2").then(confirm);
  await expect.poll(() => consumer.reads).toBeGreaterThan(1);
  expect(attempts).toEqual([]);

  await Promise.all([later, add("b1").then(confirm)]);
  expect(attempts).toEqual(["b1", "b2"]);
});

test("the next event of a key waits until the ack before it is confirmed", async () => {
  const { attempts, add, confirm } = setUp(3, { b3: [RETRY] });
  const [first, second] = [add("a1"), add("a2")];

  await add("b3").then(confirm);
  expect(attempts).not.toContain("a2");

  confirm(await first);
  confirm(await second);
  expect(attempts.at(-1)).toBe("a2");
});

test.each([
  ["a stop", (guard) => (guard.fence.isClosed = true)],
  ["a lost lease", (guard) => (guard.leaseState = "theirs")],
  ["a lease that was lost and won again", (guard) => guard.leaseTerm++],
  ["an edit that ends ordering", (guard) => (guard.fence.lastSeen = { action: {} })],
])("after %s, waiting events get a nak", async (_name, change) => {
  const { guard, attempts, add } = setUp(2, { a1: [{ kind: "nak", delayMs: 3_600_000 }] });
  const results = [add("a1"), add("a2")];
  await expect.poll(() => attempts).toEqual(["a1"]);

  change(guard);

  expect(await Promise.all(results)).toEqual([NAK, NAK]);
  expect(attempts).toEqual(["a1"]);
});
