import { Client } from "@millrace/api";
import { print } from "../terminal/output.ts";
import { awaitEffect } from "./effect.ts";
import { loadManifests, type ManifestFlags, storeManifests } from "./manifests.ts";
import { type ClientFlags, located } from "./target.ts";

export type ApplyFlags = ClientFlags &
  ManifestFlags & { readonly wait?: boolean; readonly timeout: number };

export async function apply(flags: ApplyFlags): Promise<void> {
  const client = new Client(flags.server);
  const applied = await storeManifests(client, await loadManifests(flags));
  for (const each of applied) print(`${located(each)} ${each.action}`);
  if (flags.wait) await awaitEffect(client, applied, flags.timeout);
}
