import { setTimeout as sleep } from "node:timers/promises";
import type { startCluster, Victim } from "./cluster.ts";
import type { Fault } from "./schedule.ts";

interface Targets {
  cluster: Awaited<ReturnType<typeof startCluster>>;
  replicas: Victim[];
  edit: (pick: number) => Promise<void>;
}

/** Long enough for others to notice a death. Only a freeze need outlast the ack wait. */
const LONGEST_DOWN_MS = 4_000;

/** Inflicts faults, which overlap and heal by themselves. Two NATS nodes are never hurt at once. */
export class Nemesis {
  readonly #targets: Targets;
  readonly #healing = new Map<string, Promise<void>>();

  constructor(targets: Targets) {
    this.#targets = targets;
  }

  /** Resolves once the fault has begun. */
  async inflict({ kind, pick, lastsMs }: Fault) {
    const { cluster, replicas, edit } = this.#targets;
    if (kind === "cut connections") return cluster.proxies[pick % cluster.proxies.length].cut();
    if (kind === "edit the flow") return this.#begin("flow", () => edit(pick));

    if (kind.endsWith("node")) {
      const node = cluster.nodes[pick % cluster.nodes.length];
      return this.#begin("nats", () => hurt(node, kind, lastsMs).then(node.caughtUp));
    }
    // Dispatchers hold the events, so they are hurt as often as all the others together.
    const dispatchers = replicas.filter(({ name }) => name.startsWith("subscription"));
    const among =
      pick % 2 === 0 ? dispatchers : replicas.filter((each) => !dispatchers.includes(each));
    const replica = among[(pick >> 1) % among.length];
    return this.#begin(replica.name, () => hurt(replica, kind, lastsMs));
  }

  async healed() {
    await Promise.all(this.#healing.values());
  }

  async #begin(target: string, fault: () => Promise<void>) {
    await this.#healing.get(target);
    const healing = fault();
    // Its failure is met by whoever waits for this target next.
    healing.catch(() => {});
    this.#healing.set(target, healing);
  }
}

async function hurt(victim: Victim, kind: Fault["kind"], lastsMs: number) {
  if (kind.startsWith("freeze")) {
    victim.signal("SIGSTOP");
    await sleep(lastsMs);
    return victim.signal("SIGCONT");
  }
  await victim.stop(kind.startsWith("kill") ? "SIGKILL" : "SIGTERM");
  await sleep(lastsMs % LONGEST_DOWN_MS);
  await victim.start();
}
