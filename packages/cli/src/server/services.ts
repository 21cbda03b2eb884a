import type { Send } from "@millrace/api";
import { DEFAULT_SETTINGS, type Settings } from "@millrace/model";
import { closeNats, type Log, messageOf, Post, serveHealth } from "@millrace/runtime";
import { Metrics } from "@millrace/runtime/metrics";
import { IncompatibleError, type Mesh, type Service, Store } from "@millrace/store";
import { listenFailure, urlOf } from "../listening.ts";
import { readTokens } from "../tokens.ts";
import { UserError } from "../user-error.ts";
import { connectTo, type NatsPlace } from "./connect.ts";
import { readConsoleFiles } from "./console-files.ts";
import { readIdentity } from "./credentials.ts";
import type { ServerFlags, ServiceName } from "./flags.ts";
import type { Lifetime } from "./lifetime.ts";

export interface Plan {
  readonly services: readonly ServiceName[];
  readonly flags: ServerFlags;
  readonly log: Log;
  findNats(): Promise<NatsPlace>;
  /** What keeps `/readyz` from answering 200, beside NATS. */
  obstacle?(): string | undefined;
}

export interface Running {
  readonly url: string;
  readonly nats: string;
  readonly ingress?: string;
  /** Reaches the gateway, if this process has one. */
  readonly send?: Send;
}

/** Starts the services of one process. They stop when `lifetime` ends. */
export async function startServices(plan: Plan, lifetime: Lifetime): Promise<Running> {
  const { services, flags } = plan;
  const { host, ingressPort, publicUrl, drainTimeout: drainTimeoutMs } = flags;
  const tls = readIdentity(flags.tlsCert, flags.tlsKey, "--tls-cert and --tls-key");
  let mesh: Mesh | undefined;
  const probe = (): string | undefined => {
    if (lifetime.signal.aborted) return "stopping";
    return mesh?.store.connected ? (mesh.store.obstacle ?? plan.obstacle?.()) : "waiting for NATS";
  };
  const metrics = processMetrics(services, () => mesh?.store.connected ?? false);

  // The port is taken first: it answers probes while NATS is awaited, and fails before all else.
  const health = await serveHealth({ host, port: flags.port, tls }, { probe, metrics }).catch(
    listenFailure(flags),
  );
  lifetime.onEnd(() => health.stop());
  const { port } = health;

  const place = await plan.findNats();
  mesh = await openMesh(plan, place, lifetime);
  const addresses = { url: urlOf(host, port, tls), nats: place.access.servers.join(",") };
  const running: Service[] = [];
  lifetime.onEnd(() => Promise.all(running.map((service) => service.stop())));

  for (const name of services) {
    if (name !== "gateway") running.push(await startActors(name, mesh, flags, metrics));
  }
  if (!services.includes("gateway")) return addresses;

  const { startGateway } = await import("@millrace/gateway");
  const consoleFiles = await readConsoleFiles();
  await health.stop();
  const options = {
    host,
    port,
    ingressPort,
    tls,
    publicUrl,
    probe,
    metrics,
    drainTimeoutMs,
    consoleFiles,
    ...readTokens(),
  };
  const gateway = await startGateway(mesh, options).catch(listenFailure(flags));
  running.push(gateway);
  const ingress = gateway.ingressPort ? urlOf(host, gateway.ingressPort, tls) : undefined;
  return { ...addresses, ingress, send: gateway.send };
}

function processMetrics(services: readonly ServiceName[], isConnected: () => boolean): Metrics {
  const metrics = new Metrics();
  const connected = metrics.gauge({
    name: "millrace_nats_connected",
    help: "1 if this process is connected to NATS and has opened the mesh.",
  });
  const running = metrics.gauge({
    name: "millrace_service_info",
    help: "1 for each service that this process runs.",
    labelNames: ["component"],
  });
  metrics.onScrape(() => {
    connected({}, Number(isConnected()));
    for (const component of services) running({ component }, 1);
  });
  return metrics;
}

async function startActors(
  name: Exclude<ServiceName, "gateway">,
  mesh: Mesh,
  flags: ServerFlags,
  metrics: Metrics,
): Promise<Service> {
  switch (name) {
    case "channel":
      return (await import("@millrace/channel")).startChannelService(mesh);
    case "coordinator":
      return (await import("@millrace/coordinator")).startCoordinatorService(mesh);
    case "subscription":
      return (await import("@millrace/subscription")).startSubscriptionService(mesh, {
        logDeliveries: flags.logDeliveries ?? process.stderr.isTTY === true,
        drainTimeoutMs: flags.drainTimeout,
        secretsFolder: flags.secrets,
        metrics,
      });
  }
}

async function openMesh(
  { services, flags, log }: Plan,
  place: NatsPlace,
  lifetime: Lifetime,
): Promise<Mesh> {
  const { signal } = lifetime;
  const { prefix, natsDomain: domain } = flags;
  const nats = await connectTo(place, prefix, log, signal);
  lifetime.onEnd(() => closeNats(nats));
  void nats.closed().then((error) => {
    lifetime.fail(new UserError(`NATS closed the connection: ${messageOf(error)}`));
  });

  const settings = services.includes("gateway") ? settingsOf(flags) : undefined;
  const onLost = (): void =>
    lifetime.fail(new UserError("the mesh's data is no longer in NATS; a restart sets it up anew"));
  try {
    const store = await Store.open(nats, {
      prefix,
      domain,
      settings,
      log,
      signal,
      onLost,
      disk: place.disk,
    });
    return { store, post: new Post(nats, log), log };
  } catch (error) {
    throw error instanceof IncompatibleError ? new UserError(error.message) : error;
  }
}

/** Each setting but one has the name of its flag. */
function settingsOf(flags: ServerFlags): Settings {
  const given = Object.entries(flags).filter(
    ([name]) => name in DEFAULT_SETTINGS || name === "serviceUrl" || name === "groupCommit",
  );
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(given), dedupeWindowMs: flags.dedupeWindow };
}
