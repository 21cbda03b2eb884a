import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FLOW_NAME, type Flow } from "./flows.ts";
import { natsBinary } from "./nats.ts";
import { startNatsCluster } from "./nats-cluster.ts";
import { runNode, startNode } from "./node.ts";
import type { Relay } from "./relay.ts";
import type { Scope } from "./scope.ts";
import { watchStreams } from "./streams.ts";
import { childrenOf } from "./usage.ts";

export interface MeshOptions {
  readonly sync: "always" | "2m";
  readonly replicas?: number;
  /** Runs on three NATS nodes, which all hold every stream. */
  readonly isClustered?: boolean;
  readonly flags?: readonly string[];
  readonly natsBinary?: string;
  /** Gets the data folder, for a case that needs that after the mesh has stopped. */
  readonly folder?: string;
}

export interface MillraceOptions extends MeshOptions {
  readonly flow: Flow;
  readonly publishOnNats?: boolean;
}

/** Which build to run, and where its profile goes. */
export interface Launch {
  readonly dist: string;
  readonly profile?: { readonly folder: string; readonly name: string };
}

export interface Mesh {
  readonly url: string;
  readonly nats: string;
  readonly pids: readonly number[];
  readonly natsPids: readonly number[];
  readonly dataFolder: string;
  /** The warnings and errors of the first replica. */
  readonly log: () => string;
  /** Runs a client command. */
  command(...args: string[]): Promise<string>;
  /** Resolves once all are Ready. */
  apply(manifests: readonly object[]): Promise<void>;
}

export function commandIn(dist: string): string {
  return join(dist, "millrace.js");
}

function profileFlags({ profile }: Launch, replica: number): string[] {
  if (!profile) return [];
  const name = profile.name.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const file = `${[...name, ...(replica > 1 ? [replica] : [])].join("-")}.cpuprofile`;
  return ["--cpu-prof", `--cpu-prof-dir=${profile.folder}`, `--cpu-prof-name=${file}`];
}

/** Runs `up` with its own NATS or a cluster, and any further replicas as copies of `up` that share it. */
export async function startMesh(scope: Scope, launch: Launch, options: MeshOptions): Promise<Mesh> {
  const { sync, replicas = 1, flags = [], folder = scope.folder() } = options;
  const millrace = commandIn(launch.dist);
  const up = [millrace, "up", "--port=0", "--output=json", "--log-level=warn", ...flags];

  const dataFolder = join(folder, "data");
  const ownNats = [`--data=${dataFolder}`, "--nats-port=0", `--sync=${sync}`];
  const binary = options.natsBinary ?? (await natsBinary());
  const cluster = options.isClustered ? await startNatsCluster(scope, binary, sync) : undefined;
  const natsFlags = cluster ? [`--nats=${cluster.urls.join()}`, "--stream-replicas=3"] : ownNats;
  const env = { MILLRACE_NATS_BINARY: binary };
  const first = await startNode(scope, [...profileFlags(launch, 1), ...up, ...natsFlags], env);
  const { url, log } = first;
  const nats = cluster?.urls[0] ?? first.nats ?? "";
  const natsPids = cluster?.pids ?? childrenOf(first.pid);

  const pids = [first.pid];
  for (let replica = 2; replica <= replicas; replica++) {
    const args = [...profileFlags(launch, replica), ...up, `--nats=${nats}`];
    pids.push((await startNode(scope, args)).pid);
  }

  const command: Mesh["command"] = (...args) => runNode([millrace, ...args, `--server=${url}`]);
  async function apply(manifests: readonly object[]): Promise<void> {
    const file = join(folder, "flow.yaml");
    writeFileSync(file, manifests.map((manifest) => JSON.stringify(manifest)).join("\n---\n"));
    await command("apply", "-f", file, "--wait", "--timeout=5m");
  }
  return { url, nats, pids, natsPids, dataFolder, log, command, apply };
}

export async function startMillrace(
  scope: Scope,
  subscriber: string,
  launch: Launch,
  options: MillraceOptions,
): Promise<Relay> {
  const flags = [...(options.flags ?? []), ...secretsFlags(scope, options.flow)];
  const mesh = await startMesh(scope, launch, { ...options, flags });
  return relayThrough(scope, mesh, subscriber, options);
}

function secretsFlags(scope: Scope, { secrets }: Flow): string[] {
  if (secrets === undefined) return [];
  const folder = scope.folder();
  for (const [name, value] of Object.entries(secrets)) writeFileSync(join(folder, name), value);
  return [`--secrets=${folder}`];
}

/** Applies the flow to a mesh. */
export async function relayThrough(
  scope: Scope,
  mesh: Mesh,
  subscriber: string,
  options: Pick<MillraceOptions, "flow" | "publishOnNats">,
): Promise<Relay> {
  await mesh.apply(options.flow.manifests(subscriber));

  const { entry } = options.flow;
  const name = [entry === "webhooksources" ? "webhooks" : entry, "default", FLOW_NAME];
  return {
    address: options.publishOnNats
      ? new URL(`${mesh.nats}/millrace.${name.join(".")}`)
      : new URL(`${mesh.url}/${name.join("/")}`),
    pids: mesh.pids,
    natsPids: mesh.natsPids,
    dataFolder: mesh.dataFolder,
    undelivered: await watchStreams(scope, mesh.nats),
    async setPaused(paused) {
      await mesh.command(paused ? "pause" : "resume", `${entry}/${FLOW_NAME}`);
    },
  };
}
