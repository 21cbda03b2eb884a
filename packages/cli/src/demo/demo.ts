import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@millrace/api";
import { DEFAULT_SETTINGS, EXPRESSION_TIMEOUT_MS, MANIFEST_BYTES } from "@millrace/model";
import { readTokens } from "@millrace/operations";
import { createLog } from "@millrace/runtime";
import { SERVICE_NAMES, type UpFlags } from "../server/flags.ts";
import { Lifetime } from "../server/lifetime.ts";
import { startOwnNats } from "../server/own-nats.ts";
import { startServices } from "../server/services.ts";
import { print } from "../terminal/output.ts";
import { bad, bold, good } from "../terminal/style.ts";
import { openShop } from "./shop.ts";
import { Story } from "./story.ts";

const READING_TIME_MS = 1_500;

const FLAGS: UpFlags = {
  host: "127.0.0.1",
  port: 0,
  natsHost: "127.0.0.1",
  natsPort: 0,
  data: "",
  ephemeral: true,
  sync: "always",
  prefix: "millrace",
  expressionTimeout: EXPRESSION_TIMEOUT_MS,
  dedupeWindow: DEFAULT_SETTINGS.dedupeWindowMs,
  history: DEFAULT_SETTINGS.historyMs,
  maxManifestBytes: MANIFEST_BYTES,
  drainTimeout: 1_000,
  logLevel: "error",
  logDeliveries: false,
};

export function demo({ once }: { readonly once?: boolean }): Promise<void> {
  return Lifetime.run(async (lifetime) => {
    const { signal } = lifetime;
    const log = createLog(FLAGS.logLevel);
    const shop = await openShop(lifetime);
    const { url, nats } = await startServices(
      {
        services: SERVICE_NAMES,
        flags: FLAGS,
        log,
        findNats: () => startOwnNats(FLAGS, lifetime, log),
      },
      lifetime,
    );

    const pauseMs = process.stdout.isTTY ? READING_TIME_MS : 0;
    const story = new Story(new Client({ server: url, ...readTokens() }), shop, () =>
      sleep(pauseMs, undefined, { signal }),
    );
    await story.tell();

    const arrived = new Set(shop.shipped);
    const lost = story.accepted.filter((id) => !arrived.has(id)).length;
    const repeated = shop.shipped.length - arrived.size;
    const counts = `${story.accepted.length} accepted, ${arrived.size} arrived, ${lost} lost, ${repeated} repeated`;
    print(`\n${bold("Counted at the last step:")} ${(lost === 0 ? good : bad)(counts)}`);
    if (lost > 0) process.exitCode = 1;
    if (once) return;

    print(invitation(url, nats));
    await lifetime.ended();
  });
}

function invitation(url: string, nats: string): string {
  return `
It is still running, with NATS at ${nats}. See the flow in the console:

   ${url}/

Or try, in another terminal:

   export MILLRACE_SERVER=${url}
   npx millrace send sequence/orders --type order.placed --data '{"id": "mine"}'
   npx millrace describe sequence/orders

Ctrl-C stops it, and leaves nothing behind.`;
}
