import { setTimeout as sleep } from "node:timers/promises";
import type { Cluster } from "./cluster.ts";
import type { MoveFaults } from "./move-faults.ts";
import type { NatsNode } from "./nats-node.ts";
import { freeze, restart } from "./process-faults.ts";
import { type Fault, isOfNode } from "./schedule.ts";
import type { StorageFaults } from "./storage-faults.ts";
import type { Victim } from "./victim.ts";

interface Targets {
  cluster: Cluster;
  storage: StorageFaults;
  moves: MoveFaults;
  replicas: Victim[];
  edit: (pick: number) => Promise<void>;
}

/**
 * The writers of a broken batch send it again after the ack wait of 10 s. Another restart before
 * that would clear the ids that the server remembers, and hide what it then answers.
 */
const RESEND_MS = 13_000;

/** Inflicts faults, which overlap and heal by themselves. Two NATS nodes are never hurt at once. */
export class Nemesis {
  readonly #targets: Targets;
  readonly #healing = new Map<string, Promise<void>>();

  constructor(targets: Targets) {
    this.#targets = targets;
  }

  /** Waits until the fault's targets have healed, and resolves to a function that begins the fault. */
  async prepare(fault: Fault) {
    const [planned, inflict] = this.#plan(fault);
    const targets = [planned].flat();
    for (const target of targets) await this.#healing.get(target);
    return () => {
      const healing = inflict();
      // A failure is thrown to whoever waits for this target next, so it is not unhandled.
      healing.catch(() => {});
      for (const target of targets) this.#healing.set(target, healing);
      return targets.join();
    };
  }

  async healed() {
    await Promise.all(this.#healing.values());
  }

  #plan(fault: Fault): [target: string | string[], inflict: () => Promise<void>] {
    const { cluster, moves, replicas, edit } = this.#targets;
    const { kind, pick, lastsMs } = fault;
    const index = pick % cluster.nodes.length;
    if (kind === "cut connections") return ["proxy", async () => cluster.proxies[index].cut()];
    if (kind === "edit the flow") return ["flow", () => edit(pick)];
    if (isOfNode(kind)) return ["nats", () => this.#hurtNode(cluster.nodes[index], fault)];

    const dispatchers = replicas.filter(({ name }) => name.startsWith("subscription"));
    if (kind === "kill the dispatchers in a move") {
      return [dispatchers.map(({ name }) => name), () => moves.killInMove(dispatchers)];
    }
    // Dispatchers hold the events, so they are hurt as often as all the others together.
    const among =
      pick % 2 === 0 ? dispatchers : replicas.filter((each) => !dispatchers.includes(each));
    const replica = among[(pick >> 1) % among.length];
    if (kind === "freeze a service") return [replica.name, () => freeze(replica, lastsMs)];
    const signal = kind === "kill a service" ? "SIGKILL" : "SIGTERM";
    return [replica.name, () => restart(replica, signal, lastsMs)];
  }

  async #hurtNode(node: NatsNode, { kind, pick, lastsMs }: Fault) {
    const { cluster, storage } = this.#targets;
    switch (kind) {
      case "kill a node":
        return restart(node, "SIGKILL", lastsMs);
      case "restart a node":
        return restart(node, "SIGTERM", lastsMs);
      case "freeze a node":
        await freeze(node, lastsMs);
        return node.caughtUp();
      case "kill a node in a commit":
        await storage.killInCommit(node);
        return sleep(RESEND_MS);
      case "fill a node's disk":
        return storage.fillDisk(node);
      case "cut a node's power":
        return storage.cutPower(node);
      case "partition a node":
        return partition(cluster, node, pick, lastsMs);
      default:
        throw new Error(`"${kind}" is no fault of a node`);
    }
  }
}

/** An election starts after 4 to 9 s of silence, which a partition should often outlast. */
const SHORTEST_PARTITION_MS = 5_000;

/** Most partitions isolate the node. One in four leaves it a peer that still hears both sides. */
async function partition(
  { nodes, routes }: Cluster,
  node: NatsNode,
  pick: number,
  lastsMs: number,
) {
  const peers = nodes.filter((each) => each !== node);
  const others = pick % 4 === 0 ? peers.slice(1) : peers;
  await routes!.partition(node, others, () => sleep(SHORTEST_PARTITION_MS + lastsMs));
  await Promise.all(nodes.map((each) => each.caughtUp()));
}
