import { readFile } from "node:fs/promises";
import {
  at,
  channel,
  eventHeaders,
  ids,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";
import { stalledTail } from "../harness/stalled-tail.ts";

const EVENTS = 6_000;
const SENDERS = 32;
const TAILS = 200;
/** Each tail that asks for another field asks another question, and every event matches them all. */
const DATA = JSON.stringify({ f: Array(TAILS).fill(1), text: "x".repeat(600) });

const CASES = {
  "no tail": [],
  "200 stalled tails, all alike": Array.from({ length: TAILS }, () => []),
  "200 stalled tails, each for one id": ids(TAILS).map((value) => [{ field: "id", value }]),
  "200 stalled tails, each with another test of the data": ids(TAILS, "data.f.").map((field) => [
    { field, value: "1" },
  ]),
};

/** The process's own time is less disturbed by a busy machine than the rate is. Linux only. */
async function usageOf(pid: number) {
  const stat = (await readFile(`/proc/${pid}/stat`, "utf8")).split(" ");
  const peak = /VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${pid}/status`, "utf8"))![1];
  return { cpuMs: (Number(stat[13]) + Number(stat[14])) * 10, peakMb: Number(peak) / 1024 };
}

test.for(Object.entries(CASES))("%s", async ([name, queries], { defer, service }) => {
  const mesh = await startUp(defer);
  const user = new User(mesh.url);
  await user.apply(channel("c"), subscription("s", "c", at(await service())));
  await user.must(["pause", "subscription/s"]);
  for (const where of queries) await stalledTail(defer, user, "c", where);

  const waiting = ids(EVENTS);
  const [start, before] = [performance.now(), await usageOf(mesh.process.pid)];
  await Promise.all(
    Array.from({ length: SENDERS }, async () => {
      for (let id; (id = waiting.pop()); ) await user.post("channel/c", eventHeaders(id), DATA);
    }),
  );
  const rate = EVENTS / ((performance.now() - start) / 1_000);
  const { cpuMs, peakMb } = await usageOf(mesh.process.pid);

  const cost = ((cpuMs - before.cpuMs) / EVENTS).toFixed(2);
  console.log(
    `${name}: ${rate.toFixed()} events/s, ${cost} ms of CPU each, ${peakMb.toFixed()} MB`,
  );
});
