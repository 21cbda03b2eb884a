import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { request } from "../harness/control.ts";
import { at, COMMAND, sequence, startUp, test, User } from "../harness/index.ts";
import { aBadRelease, aStepIsDown, ORDERS, placeOrders, rowsOf } from "../harness/runbook.ts";

/* These print figures. They check only that the work was done, never how fast or in how much memory. */

const AMOUNT = 100_000;
const LONG = { timeout: 1_800_000, interval: 500 };
/** Makes a command say, as it exits, what it has used. */
const REPORT_USAGE =
  "data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))";

const show = (figure: string) => process.stdout.write(`${figure}\n`);
const proc = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
const megabytes = (kib: number) => `${Math.round((kib * 1024) / 1e6)} MB`;
const peakMemory = (pid: number) =>
  megabytes(Number(/VmHWM:\s+(\d+)/.exec(proc(pid, "status"))![1]));

/** Linux counts user and system time in hundredths of a second. */
function cpuMs(pid: number) {
  const fields = proc(pid, "stat").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

function natsUnder(pid: number): number | undefined {
  if (proc(pid, "comm").startsWith("nats-server")) return pid;
  const children = proc(pid, `task/${pid}/children`).split(" ").filter(Boolean);
  return children.map((child) => natsUnder(Number(child))).find(Boolean);
}

test.for([aStepIsDown, aBadRelease])(
  "the runbook with 10,000 events, story %$",
  async (story, { defer, user }) => {
    const started = performance.now();
    await story(defer, user, 10_000);
    show(
      `${story.name}, with 10,000 events: ${Math.round((performance.now() - started) / 1000)} s`,
    );
  },
);

test("commands with 100,000 events waiting and 100,000 dead letters", async ({
  defer,
  service,
}) => {
  const mesh = await startUp(defer, ["--sync", "2m", "--log-level", "warn"]);
  const user = new User(mesh.url);
  const [up, nats] = [mesh.process.pid, natsUnder(mesh.process.pid)!];
  const refusing = await service(() => ({ status: 400, body: "unknown field" }));
  await user.apply(sequence("orders", [{ name: "charge", ...at(refusing) }]));
  const name = { kind: "Sequence", namespace: "default", name: "orders" };
  const summary = async () => (await request("POST", `${user.url}/millrace/v1/summary`, name)).body;

  await placeOrders(user, 0, AMOUNT);
  await expect.poll(summary, LONG).toMatchObject({ backlog: 0, deadLetters: AMOUNT });
  await user.must(["pause", ORDERS]);
  await placeOrders(user, AMOUNT, AMOUNT);
  show(`before the commands: up ${peakMemory(up)}, nats-server ${peakMemory(nats)}`);

  async function measure(command: string) {
    const [started, upMs, natsMs] = [performance.now(), cpuMs(up), cpuMs(nats)];
    const args = ["--import", REPORT_USAGE, COMMAND, ...command.split(" "), "--server", user.url];
    const child = spawn(process.execPath, args);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    expect({ code, stderr }).toMatchObject({ code: 0 });
    const usage = JSON.parse(stderr.trimEnd().split("\n").at(-1)!);
    const ownMs = Math.round((usage.userCPUTime + usage.systemCPUTime) / 1000);
    show(
      `${command}: ${Math.round(performance.now() - started)} ms; CPU ms: command ${ownMs}, ` +
        `up ${cpuMs(up) - upMs}, nats-server ${cpuMs(nats) - natsMs}; command ${megabytes(usage.maxRSS)}`,
    );
    return stdout;
  }

  expect(await measure("get")).toMatch(/100000 +100000/);
  expect(await measure(`describe ${ORDERS}`)).toContain("100000 waiting, 100000 dead letters");
  expect(rowsOf(await measure("dead list"))).toHaveLength(50);
  expect(rowsOf(await measure(`dead list ${ORDERS} --step charge --code 400`))).toHaveLength(50);
  expect(await measure("dead list --code 500")).toBe("");
  expect(await measure(`find ${ORDERS} --where subject=order-199999`)).toMatch(
    /e199999 .* waiting/,
  );
  expect(await measure(`find ${ORDERS} --where data.customer.id=9007199254740993`)).toMatch(
    /e42 .* dead letter/,
  );
  expect(JSON.parse(await measure(`find ${ORDERS} --where source=test -o json`))).toHaveLength(
    2 * AMOUNT,
  );

  expect(await summary()).toMatchObject({ backlog: AMOUNT, deadLetters: AMOUNT });
  show(`after the commands: up ${peakMemory(up)}, nats-server ${peakMemory(nats)}`);
});
