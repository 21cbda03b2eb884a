import { nameOf } from "@millrace/model";
import { qualifiedName, UserError } from "@millrace/operations";
import {
  idleBrokersInFiles,
  strictFailure,
  unresolvedInFiles,
} from "@millrace/operations/manifests";
import { type OutputFormat, print, printAs } from "../../terminal/output.ts";
import { loadManifests, type ManifestFlags, show } from "../input/manifests.ts";

export interface ValidateFlags extends ManifestFlags {
  readonly output?: OutputFormat;
  readonly strict?: boolean;
  readonly serviceUrl?: string;
}

const ONLY_FILES =
  "; validate knows only these files, and `apply --dry-run --strict` also asks the mesh";

export async function validate(flags: ValidateFlags): Promise<void> {
  const loaded = await loadManifests(flags);
  // Files may well refer to what is applied from elsewhere, so this is checked only on request.
  const unresolved = flags.strict ? unresolvedInFiles(loaded.manifests, flags.serviceUrl) : [];
  const found = [...unresolved, ...idleBrokersInFiles(loaded.manifests)];
  show(found);
  const warnings = [...loaded.warnings, ...found];
  if (flags.strict && warnings.length > 0) {
    throw new UserError(strictFailure(warnings) + (found.length > 0 ? ONLY_FILES : ""));
  }

  const manifests = loaded.manifests.map(({ manifest }) => manifest);
  if (flags.output) return printAs(flags.output, manifests);
  for (const manifest of manifests) print(`${qualifiedName(nameOf(manifest))} is valid`);
}
