import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseDuration } from "@millrace/model";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import {
  at,
  type Defer,
  echo,
  Process,
  ROOT,
  scratchFolder,
  sequence,
  test,
  User,
} from "../harness/index.ts";

const UNIT = readFileSync(join(ROOT, "deploy/millrace.service"), "utf8");

const valuesOf = (key: string) =>
  [...UNIT.matchAll(new RegExp(`^${key}=(.*)`, "gm"))].map(([, value]) => value);

const ENVIRONMENT = Object.fromEntries(valuesOf("Environment").map((each) => each.split("=")));

/** Runs the unit's command with the unit's settings, but on free ports and in a scratch folder. */
async function startUnit(defer: Defer, folder: string) {
  const [, ...args] = valuesOf("ExecStart")[0].split(" ");
  const { XDG_CACHE_HOME: _cache, ...settings } = ENVIRONMENT;
  const env = { ...settings, MILLRACE_DATA: folder, MILLRACE_PORT: "0", MILLRACE_NATS_PORT: "0" };
  const main = new Process([...args, "-o", "json"], { env });
  defer(() => main.stop());
  const [line] = await main.printed(/^\{.*\n/);
  return { ...JSON.parse(line), main };
}

test("the unit signals only the main process, and waits for longer than it drains", () => {
  const drainMs = parseDuration(ENVIRONMENT.MILLRACE_DRAIN_TIMEOUT);

  expect(valuesOf("KillMode")).toEqual(["mixed"]);
  expect(parseDuration(valuesOf("TimeoutStopSec")[0])).toBeGreaterThanOrEqual(drainMs + 20_000);
});

test("on SIGTERM to the main process alone, a call ends and is recorded before NATS stops", async ({
  defer,
  service,
}) => {
  const folder = await scratchFolder(defer);
  const gate = new EventTarget();
  const slow = await service(async (call) => {
    if (call.attempt === 1) await once(gate, "open");
    return echo(call);
  });
  const last = await service();
  const { url, nats, main } = await startUnit(defer, folder);
  const user = new User(url);
  await user.apply(sequence("flow", [at(slow), at(last)]));
  await user.send("sequence/flow", "a");
  await expect.poll(() => slow.ids).toEqual(["a"]);
  const bystander = await connect({ servers: nats, reconnect: false });
  defer(() => bystander.close());

  main.signal("SIGTERM");

  const isReady = () =>
    fetch(`${url}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  await expect.poll(isReady).toBe(false);
  await bystander.flush();
  expect(main.isRunning).toBe(true);

  gate.dispatchEvent(new Event("open"));
  expect(await main.exited).toBe(0);
  await expect(connect({ servers: nats })).rejects.toThrow(/refused/i);

  await new User((await startUnit(defer, folder)).url).drained("sequence/flow");
  expect({ slow: slow.ids, last: last.ids }).toEqual({ slow: ["a"], last: ["a"] });
});
