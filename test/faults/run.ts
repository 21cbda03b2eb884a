import { expect } from "vitest";
import { request } from "../harness/control.ts";
import { type Defer, User } from "../harness/index.ts";
import { startCluster } from "./cluster.ts";
import { startFleet } from "./fleet.ts";
import { flowOf, LISTS, startSteps } from "./flow.ts";
import { Nemesis } from "./nemesis.ts";
import { startProducers } from "./producers.ts";
import { schedule } from "./schedule.ts";
import { Tally } from "./tally.ts";

export interface Plan {
  seed: number;
  faults: number;
  events: number;
  nodes: number;
  /** Holds the nodes' data, and every log. */
  folder: string;
  command?: string;
}

const WIND_DOWN_MS = 60_000;
const PATIENT = { timeout: 300_000, interval: 100 };

/** Sends events through a flow while things break, then counts them at the far end. */
export async function faultRun(defer: Defer, plan: Plan) {
  const { seed, faults, events, nodes, folder, command } = plan;
  const tally = new Tally();
  const stepsUrl = await startSteps(defer, tally);
  const cluster = await startCluster(defer, folder, nodes);
  const natsUrls = cluster.urls;
  const { replicas, gateways, crashes } = await startFleet(defer, { natsUrls, folder, command });
  const user = new User(gateways[0]);
  await user.apply(flowOf(stepsUrl, LISTS[0], 1_000));

  async function edit(pick: number) {
    const flow = flowOf(stepsUrl, LISTS[pick % LISTS.length], 1_000 + pick);
    const put = (gateway: string) =>
      request("PUT", new User(gateway).resourceUrl("Sequence", "flow"), flow);
    let tries = 0;
    await expect.poll(async () => (await put(gateways[tries++ % 2])).status, PATIENT).toBe(200);
  }

  // Each fault has its share of the events, and strikes when half of those are in.
  const share = events / faults;
  let quota = share;
  tally.lastArrivalAt = performance.now();
  const stopProducers = await startProducers(defer, {
    gateways,
    natsUrls,
    tally,
    quota: () => quota,
  });
  const accepted = (least: number) =>
    expect.poll(() => tally.accepted.size, PATIENT).toBeGreaterThanOrEqual(least);

  const nemesis = new Nemesis({ cluster, replicas, edit });
  for (const [index, fault] of schedule(seed, faults).entries()) {
    await accepted(share * (index + 0.5));
    quota = Math.min(events, share * (index + 2));
    await nemesis.inflict(fault);
    if ((index + 1) % 20 === 0) {
      process.stderr.write(
        `${index + 1} faults, ${tally.accepted.size} accepted, ${tally.underWay} under way\n`,
      );
    }
  }
  await accepted(events);
  await stopProducers();
  await nemesis.healed();

  const formerSteps = await settle(user);
  const letters = await user.deadLetters();
  const stored = new Set<number>(letters.map(({ event }) => Number(event.id)));
  const seen = (what: string) => cluster.proxies.reduce((sum, each) => sum + each.seen[what], 0);
  const grouped = { batches: seen("batches"), purges: seen("purges") };
  return { ...tally.report(stored), ...grouped, formerSteps, crashes };
}

/**
 * Waits until the mesh itself says that nothing is left to deliver. What has not come by then is
 * lost. Resolves to the number of former steps that did not go.
 */
async function settle(user: User) {
  const state = async () => (await user.cli(["describe", "sequence/flow"])).stdout;
  const isAtRest = (text: string) =>
    /^sequence\/flow +Ready/.test(text) && text.includes(" 0 waiting") && !/on the way/.test(text);
  await expect.poll(state, { ...PATIENT, interval: 1_000 }).toSatisfy(isAtRest);

  // One stays for good if its letters were lost on the way to the sink, and that run must end too.
  const deadline = performance.now() + WIND_DOWN_MS;
  for (;;) {
    const text = await state();
    const former = text.match(/former step/g)?.length ?? 0;
    if (performance.now() > deadline || (former === 0 && isAtRest(text))) return former;
  }
}
