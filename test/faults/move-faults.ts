import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "./cluster.ts";
import type { Victim } from "./victim.ts";

/** What a dispatcher sends to NATS in each write of an event's way to its wait and back. */
const WRITES = [
  /STREAM\.MSG\.DELETE\.\S+-scheduled /,
  /PUB millrace\.waits\.\S+-scheduled\./,
  /Millrace-Woken: /,
];
/** How long the fault waits for its moment. It outlasts an election and the wait for an ack. */
const LONGEST_AIM_MS = 60_000;

/** Kills the dispatchers while they move an event between a Channel and its scheduled events. */
export class MoveFaults {
  readonly landed = { killsInMove: 0 };
  readonly #cluster: Cluster;
  #aimedKills = 0;
  #isAiming = false;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** While this holds, the run must keep placing orders, or there may be no move to aim at. */
  get isAiming() {
    return this.#isAiming;
  }

  /**
   * The proxy sees the write before NATS does, and still passes it on. So the write is made, and its
   * writer never hears of that. The proxy cannot tell which dispatcher it was, so both are killed.
   */
  async killInMove(dispatchers: Victim[]) {
    const write = WRITES[this.#aimedKills++ % WRITES.length];
    const { watchers } = this.#cluster;
    const kill = () => Promise.all(dispatchers.map((each) => each.stop("SIGKILL")));
    let killing: Promise<unknown> | undefined;
    await new Promise<void>((resolve) => {
      const end = () => {
        watchers.delete(watch);
        resolve();
      };
      const watch = (chunk: Buffer) => {
        if (!write.test(chunk.toString("latin1"))) return;
        killing = kill();
        this.landed.killsInMove++;
        end();
      };
      this.#isAiming = true;
      watchers.add(watch);
      void sleep(LONGEST_AIM_MS, undefined, { ref: false }).then(end);
    });
    this.#isAiming = false;
    await (killing ?? kill());
    await Promise.all(dispatchers.map((each) => each.start()));
  }
}
