import type { RequestListener } from "node:http";
import { fileURLToPath } from "node:url";
import type { Send } from "@millrace/api";
import { Evaluator } from "@millrace/expressions";
import { DEFAULT_SETTINGS, type Settings } from "@millrace/model";
import { readTokens, UserError } from "@millrace/operations";
import {
  ActorBus,
  closeNats,
  healthHandler,
  Listener,
  type Log,
  messageOf,
  RepeatedWarning,
  startingHandler,
} from "@millrace/runtime";
import { Metrics } from "@millrace/runtime/metrics";
import { IncompatibleError, type Mesh, type Service, Store } from "@millrace/store";
import { EVALUATOR_PROGRAM } from "../evaluator-program.ts";
import { listenFailure, urlOf } from "../listening.ts";
import { VERSION } from "../version.ts";
import { connectTo, type NatsTarget } from "./connect.ts";
import { readIdentity } from "./credentials.ts";
import type { ServerFlags, ServiceName } from "./flags.ts";
import type { Lifetime } from "./lifetime.ts";
import { openTokenFile } from "./token-file.ts";

export interface Plan {
  readonly services: readonly ServiceName[];
  readonly flags: ServerFlags;
  readonly log: Log;
  findNats(): Promise<NatsTarget>;
  /** What keeps `/readyz` from answering 200, beside NATS. */
  obstacle?(): string | undefined;
}

export interface Running {
  readonly url: string;
  readonly nats: string;
  readonly ingress?: string;
  /** Reaches the gateway, if this process has one. */
  readonly send?: Send;
  /** Whether a restore holds the mesh's deliveries. */
  readonly isHeld: boolean;
}

/** Starts the services of one process. They stop when `lifetime` ends. */
export async function startServices(plan: Plan, lifetime: Lifetime): Promise<Running> {
  const { services, flags } = plan;
  const { host, ingressPort, publicUrl, drainTimeout: drainTimeoutMs } = flags;
  const tls = readIdentity(flags.tlsCert, flags.tlsKey, "--tls-cert and --tls-key");
  const hasGateway = services.includes("gateway");
  const tokens =
    hasGateway && flags.tokens !== undefined ? await openTokenFile(flags.tokens) : undefined;
  let mesh: Mesh | undefined;
  let hasStarted = false;
  const probe = (): string | undefined => {
    if (lifetime.signal.aborted) return "stopping";
    if (!mesh?.store.connected) return "waiting for NATS";
    return mesh.store.obstacle ?? (hasStarted ? plan.obstacle?.() : "starting");
  };
  const metrics = processMetrics(services, () => mesh?.store.connected ?? false);

  async function listen(port: number, answer: RequestListener): Promise<Listener> {
    const opened = await Listener.open({ host, port, tls }, answer).catch(listenFailure(flags));
    lifetime.onEnd(() => opened.close(0));
    return opened;
  }
  // The ports are opened first, so that health checks get an answer while NATS is awaited, and so
  // that a port which is taken fails the start early.
  const listener = await listen(flags.port, healthHandler({ probe, metrics }));
  const ingressListener =
    hasGateway && ingressPort !== undefined
      ? await listen(ingressPort, startingHandler)
      : undefined;

  const place = await plan.findNats();
  mesh = await openMesh(plan, place, lifetime);
  const addresses = {
    url: urlOf(host, listener.port, tls),
    nats: place.access.servers.join(","),
    ingress: ingressListener && urlOf(host, ingressListener.port, tls),
  };
  const evaluator = evaluatorOf(mesh, flags);
  const running: Service[] = [];
  lifetime.onEnd(async () => {
    await Promise.all(running.map((service) => service.stop()));
    await evaluator.close();
  });

  for (const name of services) {
    if (name !== "gateway") running.push(await startActors(name, mesh, flags, metrics, evaluator));
  }
  let send: Send | undefined;
  if (hasGateway) {
    const { startGateway } = await import("@millrace/gateway");
    const gateway = await startGateway(mesh, {
      listener,
      ingressListener,
      publicUrl,
      probe,
      metrics,
      drainTimeoutMs,
      evaluator,
      secretsFolder: flags.secrets,
      // The build puts the console beside the command's own chunks.
      consoleFolder: fileURLToPath(new URL("console/", import.meta.url)),
      ...readTokens(),
      tokens,
    });
    running.push(gateway);
    send = gateway.send;
  }
  hasStarted = true;
  return { ...addresses, send, isHeld: mesh.store.holds.restoredAt !== undefined };
}

/** It starts no process until an expression needs one. */
function evaluatorOf({ store, log }: Mesh, flags: ServerFlags): Evaluator {
  const warning = new RepeatedWarning(log);
  return new Evaluator({
    program: EVALUATOR_PROGRAM,
    timeoutMs: flags.expressionTimeout,
    // An EventTransform's value is a whole event.
    maxBytes: () => store.sizes.dataBytes + store.sizes.attributeBytes,
    warn: (message) => warning.warn(message),
  });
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
  evaluator: Evaluator,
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
        http: { userAgent: `millrace/${VERSION}`, proxy: flags.proxy },
        secretsFolder: flags.secrets,
        evaluator,
        metrics,
      });
  }
}

async function openMesh(
  { services, flags, log }: Plan,
  place: NatsTarget,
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
    return { store, bus: new ActorBus(nats, log), log };
  } catch (error) {
    throw error instanceof IncompatibleError ? new UserError(error.message) : error;
  }
}

/** Each setting has the name of its flag, except that a duration adds `Ms`. */
function settingsOf(flags: ServerFlags): Settings {
  const given = Object.entries(flags).filter(
    ([name]) => name in DEFAULT_SETTINGS || name === "serviceUrl" || name === "groupCommit",
  );
  return {
    ...DEFAULT_SETTINGS,
    ...Object.fromEntries(given),
    dedupeWindowMs: flags.dedupeWindow,
    historyMs: flags.history,
  };
}
