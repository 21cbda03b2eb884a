import { readFile } from "node:fs/promises";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import type { Defer } from "../harness/index.ts";
import { releasedFile } from "../harness/release.ts";

/** A nats-server on the data folder `data`, with the permissions that the release documents. */
export async function startRestrictedNats(defer: Defer, data: string) {
  const page = await readFile(await releasedFile("docs/security.md"), "utf8");
  const config = [
    `jetstream { store_dir: ${JSON.stringify(data)}, sync_interval: always }`,
    'MILLRACE_PASSWORD: "for-services"',
    'SHOP_PASSWORD: "for-shop"',
    /```conf\n([^]*?)```/.exec(page)![1],
  ];
  const { address, log } = await startConfiguredNats(defer, config.join("\n"), false);
  return { url: `nats://millrace:for-services@${address}`, log };
}
