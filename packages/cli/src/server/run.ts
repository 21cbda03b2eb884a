import { setFlagsFromString } from "node:v8";
import { type Applied, Client } from "@millrace/api";
import { isLoopback } from "@millrace/gateway";
import { ingressPath, isAddressable, webhookPath } from "@millrace/model";
import { qualifiedName, readTokens, UsageError } from "@millrace/operations";
import { createLog, type Log } from "@millrace/runtime";
import { HELD_BY_RESTORE } from "../backup-text.ts";
import { print, tell } from "../terminal/output.ts";
import { bold, dim } from "../terminal/style.ts";
import { align } from "../terminal/table.ts";
import type { NatsTarget } from "./connect.ts";
import type { ServerFlags, ServiceName } from "./flags.ts";
import { Lifetime } from "./lifetime.ts";
import { checkSecretsFolder, readsSecrets } from "./secrets-folder.ts";
import { type Running, startServices } from "./services.ts";
import { StartupManifests } from "./startup-manifests.ts";

const ADDRESSES_SHOWN = 10;
const NOTICE_MS = 1_500;

/** Runs services until a signal ends them. */
export async function runServer(
  services: readonly ServiceName[],
  flags: ServerFlags,
  findNats: (lifetime: Lifetime, log: Log) => Promise<NatsTarget>,
): Promise<void> {
  const { filename, endpoint, watch, secrets } = flags;
  if (watch && (filename === undefined || filename.includes("-"))) {
    throw new UsageError("--watch needs files or folders to watch, given with -f");
  }
  if (services.includes("gateway")) refuseOpenGateway(flags);
  if (readsSecrets(services) && secrets !== undefined) await checkSecretsFolder(secrets);
  const servicesWithoutSecrets = secrets === undefined ? services : [];
  const manifests =
    (filename ?? endpoint) && (await StartupManifests.load({ ...flags, servicesWithoutSecrets }));
  const log = createLog(flags.logLevel);
  // Where the machine has memory to spare, V8 lets garbage grow to thrice what is live.
  setFlagsFromString("--heap-growing-percent=50");
  // Many events in flight at once make V8 take their objects for lasting ones, and put all later ones
  // straight in the old generation. Collecting them there costs about a tenth of the throughput.
  setFlagsFromString("--no-allocation-site-pretenuring");

  await Lifetime.run(async (lifetime) => {
    let applied: readonly Applied[] | undefined = manifests ? undefined : [];
    const running = await startServices(
      {
        services,
        flags,
        log,
        findNats: () => findNats(lifetime, log),
        obstacle: () => (applied ? undefined : "waiting for the manifests to take effect"),
      },
      lifetime,
    );

    if (manifests) {
      const { signal } = lifetime;
      const client = new Client({ server: running.url, send: running.send, ...readTokens() });
      await manifests.apply(client, signal);
      if (watch) manifests.watch(client, log, signal).catch((error: Error) => lifetime.fail(error));
      const notice = setTimeout(
        () => log.info(`listening on ${running.url}, but not ready`),
        NOTICE_MS,
      );
      applied = await manifests.inEffect(client, signal).finally(() => clearTimeout(notice));
    }

    if (flags.output) print(JSON.stringify(running, ["url", "nats", "ingress"]));
    else print(greeting(services, running, applied ?? []));
    if (running.isHeld) tell(HELD_BY_RESTORE);
    await lifetime.ended();
  });
}

function refuseOpenGateway({ host, tokens, allowAnonymous }: ServerFlags): void {
  if (tokens !== undefined || readTokens().adminToken || allowAnonymous || isLoopback(host)) return;
  throw new UsageError(
    `on ${host}, anyone who reaches the port could change the mesh; ` +
      "give --tokens, set MILLRACE_ADMIN_TOKEN, or pass --allow-anonymous",
  );
}

function pathOf(name: Applied): string | undefined {
  if (name.kind === "WebhookSource") return webhookPath(name);
  return isAddressable(name) ? ingressPath(name) : undefined;
}

function greeting(
  services: readonly ServiceName[],
  running: Running,
  applied: readonly Applied[],
): string {
  const addresses = applied.flatMap((name) => {
    const path = pathOf(name);
    return path === undefined ? [] : [[dim(qualifiedName(name)), running.url + path]];
  });
  const rows = [
    ...(services.includes("gateway") ? [[dim("Console"), `${running.url}/`]] : []),
    [dim("HTTP"), running.url],
    ...(running.ingress ? [[dim("Ingress"), running.ingress]] : []),
    [dim("NATS"), running.nats],
    ...addresses.slice(0, ADDRESSES_SHOWN),
  ];
  const what = services.length === 1 ? `Millrace's ${services[0]} service` : "Millrace";
  const more = addresses.length > ADDRESSES_SHOWN ? ["`millrace get -A` lists the rest."] : [];
  return [bold(`${what} is ready.`), ...align(rows).map((row) => `  ${row}`), ...more].join("\n");
}
