import { setTimeout as sleep } from "node:timers/promises";
import { freezeInCommit, type StreamRole } from "./commit.ts";
import type { NatsNode } from "./nats-node.ts";
import type { Producers } from "./producers.ts";

/** How long a fault waits for its moment. It outlasts a freeze of the services that write. */
const LONGEST_AIM_MS = 30_000;
/** A power cut is worth making at any moment, so it waits less. */
const POWER_CUT_AIM_MS = 1_000;
const REFILL_MS = 50;
const FULL_FOR_MS = 1_000;

/** Faults that strike while a node writes. `landed` counts those that were seen to do so. */
export class StorageFaults {
  readonly landed = { killsInCommit: 0, fullDisks: 0, powerCuts: 0 };
  readonly #producers: Producers;
  #aimedKills = 0;

  constructor(producers: Producers) {
    this.#producers = producers;
  }

  /**
   * Kills a node during an atomic batch, alternating between dispatchers' and gateways' batches.
   */
  async killInCommit(node: NatsNode) {
    const role: StreamRole = this.#aimedKills++ % 2 === 0 ? "inner" : "entry";
    if (await this.#freezeInCommit(node, role, LONGEST_AIM_MS)) this.landed.killsInCommit++;
    await node.stop("SIGKILL");
    await node.start();
  }

  /** The node is frozen first, since without power it would not live to see its writes fail. */
  async cutPower(node: NatsNode) {
    await this.#freezeInCommit(node, "inner", POWER_CUT_AIM_MS);
    await node.disk!.cutPower();
    await node.stop("SIGKILL");
    await node.disk!.remount();
    this.landed.powerCuts++;
    await node.start();
  }

  /** Fills the disk, then recovers as the manual says: make room, and restart the node. */
  async fillDisk(node: NatsNode) {
    const before = node.noSpaceErrors;
    const hasFailed = () => node.noSpaceErrors > before;
    await this.#producers.burstDuring(() => keepFull(node, LONGEST_AIM_MS, hasFailed));
    if (hasFailed()) this.landed.fullDisks++;
    await keepFull(node, FULL_FOR_MS);
    await node.disk!.makeRoom();
    await node.stop("SIGTERM");
    await node.start();
  }

  #freezeInCommit(node: NatsNode, role: StreamRole, timeoutMs: number) {
    return this.#producers.burstDuring(() => freezeInCommit(node, role, timeoutMs));
  }
}

/** The server frees blocks as it goes, so one filling is not enough. */
async function keepFull(node: NatsNode, longestMs: number, isDone = () => false) {
  const deadline = performance.now() + longestMs;
  do {
    await node.disk!.fill();
    await sleep(REFILL_MS);
  } while (!isDone() && performance.now() < deadline);
}
