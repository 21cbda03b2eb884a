import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { startCollector } from "../harness/collector.ts";
import { sendMany } from "../harness/events.ts";
import {
  at,
  channel,
  ids,
  type Process,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";

/* These print figures. They check only that the work was done, never how fast. */

const LONG = { timeout: 600_000, interval: 200 };
const EVENTS = 30_000;

const show = (figure: string) => process.stdout.write(`${figure}\n`);

/** Linux counts it in hundredths of a second. */
function cpuMicroseconds({ pid }: Process) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return (Number(user) + Number(system)) * 10_000;
}

test.for([1, 1_000])(
  "a scrape of 1,000 Subscriptions on %i Channels",
  async (channels, { defer, service }) => {
    const user = new User((await startUp(defer)).url);
    const failing = await service(() => 503);
    const patient = { delivery: { retry: 1, backoffDelay: "1h" } };
    const manifests = [
      ...ids(channels, "c").map((name) => channel(name)),
      ...ids(1_000, "s").map((name, i) =>
        subscription(name, `c${i % channels}`, at(failing), patient),
      ),
    ];
    await user.must(["apply", "-f", "-", "--wait", "--timeout", "10m"], {
      stdin: JSON.stringify(manifests),
    });

    async function timeScrapes(state: string) {
      const samples = [];
      let text = "";
      for (let round = 0; round < 5; round++) {
        const started = performance.now();
        text = await (await fetch(`${user.url}/metrics`)).text();
        samples.push(Math.round(performance.now() - started));
        expect(text.match(/^millrace_backlog\{/gm)).toHaveLength(1_000 + channels);
      }
      const median = samples.toSorted((a, b) => a - b)[2];
      const series = text.match(/^\w/gm)!.length;
      show(`${channels} Channels, ${state}: median ${median} ms of 5, ${series} series`);
    }
    await timeScrapes("empty");
    for (const name of ids(channels, "c")) await user.send(`channel/${name}`, "e");
    await expect.poll(() => failing.calls.length, LONG).toBe(1_000);
    await timeScrapes("each with a backlog");
  },
);

test.for(["off", "on", "on, with a hung collector"])(
  "the cost of an event with traces %s",
  async (mode, { defer, service }) => {
    const collector = await startCollector(defer, { hangs: mode.includes("hung") });
    const env = mode === "off" ? {} : { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url };
    const { url, process } = await startUp(defer, [], { env });
    const [user, receiver] = [new User(url), await service()];
    await user.apply(channel("c"), subscription("s", "c", at(receiver)));

    const before = cpuMicroseconds(process);
    await sendMany(user, "channel/c", ids(EVENTS));
    await expect.poll(() => receiver.calls.length, LONG).toBe(EVENTS);
    const cost = Math.round((cpuMicroseconds(process) - before) / EVENTS);
    const stopping = performance.now();
    expect(await process.stop()).toBe(0);
    const stopMs = Math.round(performance.now() - stopping);
    show(`traces ${mode}: ${cost} µs of CPU an event, and a stop in ${stopMs} ms`);
  },
);
