import { DEFAULT_SETTINGS, type Settings } from "@millrace/model";
import { closeNats, type Log, messageOf, Post, serveHealth } from "@millrace/runtime";
import { IncompatibleError, type Mesh, type Service, Store } from "@millrace/store";
import { listenFailure, urlOf } from "../listening.ts";
import { UserError } from "../user-error.ts";
import { connectTo, type NatsPlace } from "./connect.ts";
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
}

/** Starts the services of one process. They stop when `lifetime` ends. */
export async function startServices(plan: Plan, lifetime: Lifetime): Promise<Running> {
  const { services, flags } = plan;
  const { host } = flags;
  let mesh: Mesh | undefined;
  const probe = (): string | undefined => {
    if (lifetime.signal.aborted) return "stopping";
    return mesh?.store.connected ? plan.obstacle?.() : "waiting for NATS";
  };

  // The port is taken first: it answers probes while NATS is awaited, and fails before all else.
  const health = await serveHealth(host, flags.port, probe).catch(
    listenFailure(host, flags.port, "--port"),
  );
  lifetime.onEnd(() => health.stop());
  const { port } = health;

  const place = await plan.findNats();
  mesh = await openMesh(plan, place, lifetime);
  const running: Service[] = [];
  lifetime.onEnd(() => Promise.all(running.map((service) => service.stop())));

  if (services.includes("channel")) {
    running.push((await import("@millrace/channel")).startChannelService(mesh));
  }
  if (services.includes("coordinator")) {
    running.push((await import("@millrace/coordinator")).startCoordinatorService(mesh));
  }
  if (services.includes("subscription")) {
    const { startSubscriptionService } = await import("@millrace/subscription");
    const logDeliveries = flags.logDeliveries ?? process.stderr.isTTY === true;
    running.push(
      startSubscriptionService(mesh, { logDeliveries, drainTimeoutMs: flags.drainTimeout }),
    );
  }
  if (services.includes("gateway")) {
    const { startGateway } = await import("@millrace/gateway");
    await health.stop();
    const options = { host, port, probe, drainTimeoutMs: flags.drainTimeout };
    running.push(await startGateway(mesh, options).catch(listenFailure(host, port, "--port")));
  }
  return { url: urlOf(host, port), nats: place.urls };
}

async function openMesh(
  { services, flags, log }: Plan,
  place: NatsPlace,
  lifetime: Lifetime,
): Promise<Mesh> {
  const { signal } = lifetime;
  const nats = await connectTo(place, log, signal);
  lifetime.onEnd(() => closeNats(nats));
  void nats.closed().then((error) => {
    lifetime.fail(new UserError(`NATS closed the connection: ${messageOf(error)}`));
  });

  const settings = services.includes("gateway") ? settingsOf(flags) : undefined;
  try {
    const store = await Store.open(nats, { prefix: flags.prefix, settings, log, signal });
    return { store, post: new Post(nats, log), log };
  } catch (error) {
    throw error instanceof IncompatibleError ? new UserError(error.message) : error;
  }
}

function settingsOf(flags: ServerFlags): Settings {
  return { ...DEFAULT_SETTINGS, dedupeWindowMs: flags.dedupeWindow };
}
