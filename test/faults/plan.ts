import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { type Defer, scratchFolder } from "../harness/index.ts";
import { whyNoDisks } from "./disk.ts";
import { type Kind, ROUND } from "./schedule.ts";

const { FAULTS_SEED = "1", FAULTS = "25", FAULTS_EVENTS = "5000", FAULTS_FOLDER } = process.env;

export interface Plan {
  name: string;
  seed: number;
  faults: number;
  events: number;
  /** Whether orders go through the flow whose steps wait, fan out and undo. */
  hasOrders: boolean;
  nodes: number;
  kinds: Kind[];
  dedupeWindowMs: number;
  /** Another build of the command. */
  command?: string;
}

export const USUAL = {
  seed: Number(FAULTS_SEED),
  faults: Number(FAULTS),
  events: Number(FAULTS_EVENTS),
  hasOrders: true,
  kinds: Object.keys(ROUND) as Kind[],
  // Short enough for trimming to begin early, and long enough to cover a restart and an ack wait.
  dedupeWindowMs: 25_000,
};

export const needsDisk = (kind: Kind) =>
  kind === "fill a node's disk" || kind === "cut a node's power";

/** Those of the plan's kinds that its nodes and this machine allow. */
export async function kindsOf({ name, kinds, nodes }: Plan) {
  const obstacle = kinds.some(needsDisk) ? await whyNoDisks() : undefined;
  if (obstacle) process.stdout.write(`${name}: no full disks and no power cuts, as ${obstacle}\n`);
  return kinds
    .filter((kind) => nodes > 1 || kind !== "partition a node")
    .filter((kind) => obstacle === undefined || !needsDisk(kind));
}

/** A new folder for the nodes' data and every log. */
export async function folderOf(defer: Defer, { name }: Plan) {
  if (FAULTS_FOLDER === undefined) return scratchFolder(defer);
  await mkdir(FAULTS_FOLDER, { recursive: true });
  return mkdtemp(join(FAULTS_FOLDER, `${name}-`));
}
