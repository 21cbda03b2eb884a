import { nameOf } from "@millrace/model";
import { qualifiedName } from "@millrace/operations";
import { type OutputFormat, print, printAs } from "../../terminal/output.ts";
import { loadManifests, type ManifestFlags, warnOfIdleBrokers } from "../input/manifests.ts";

export interface ValidateFlags extends ManifestFlags {
  readonly output?: OutputFormat;
}

export async function validate(flags: ValidateFlags): Promise<void> {
  const loaded = await loadManifests(flags);
  warnOfIdleBrokers(loaded);
  const manifests = loaded.map(({ manifest }) => manifest);
  if (flags.output) return printAs(flags.output, manifests);
  for (const manifest of manifests) print(`${qualifiedName(nameOf(manifest))} is valid`);
}
