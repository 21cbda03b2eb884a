import { fileURLToPath } from "node:url";
import type * as api from "@millrace/api";
import { displayName, MANIFEST_BYTES } from "@millrace/model";
import {
  formatDiagnostic,
  type Diagnostic as Located,
  type ManifestFile,
  readManifests,
} from "@millrace/model/manifest";
import { count } from "@millrace/model/text";
import { problemsIn, readManifestFiles, type Storable } from "@millrace/operations/manifests";
import type { ApplyOptions, ApplyResult, Diagnostic, Manifests } from "../client-types.ts";
import { ArgumentError, ManifestError } from "../errors.ts";
import { checkKeys, refuseNulls, timeoutOf } from "./arguments.ts";
import { jsonOf } from "./event.ts";
import type { Gateway } from "./gateway.ts";

/** Changes the manifests after they are checked, and before they are stored. */
export type Amend = (manifests: readonly Storable[]) => Promise<readonly Storable[]>;

/** The gateway has the limit on steps, and checks it. */
const LIMITS = { maxManifestBytes: MANIFEST_BYTES, maxSteps: Number.POSITIVE_INFINITY };

export async function apply(
  gateway: Gateway,
  sources: Manifests | readonly Manifests[],
  options: ApplyOptions = {},
  amend?: Amend,
): Promise<ApplyResult> {
  checkKeys(options, ["wait", "dryRun", "timeoutMs"]);
  const { wait = true, dryRun = false } = options;
  const timeoutMs = timeoutOf(options);

  const files = (await Promise.all([sources].flat().map(filesOf))).flat();
  const { manifests, diagnostics } = readManifests(files, gateway.namespace, LIMITS);
  refuseErrors(diagnostics);
  if (manifests.length === 0 && diagnostics.length === 0) {
    throw new ArgumentError("there are no manifests in what was given to apply");
  }

  const applied = await store(gateway, (await amend?.(manifests)) ?? manifests, dryRun);
  if (wait && !dryRun) await gateway.awaitEffect(applied, timeoutMs);
  return {
    resources: applied.map((each) => ({
      target: displayName(each),
      namespace: each.namespace,
      action: each.action,
    })),
    warnings: diagnostics.map(present),
  };
}

async function filesOf(source: Manifests): Promise<ManifestFile[]> {
  const given: Partial<Record<"file" | "recursive" | "yaml" | "objects", unknown>> = { ...source };
  refuseNulls(given);
  const { file, recursive, yaml, objects } = given;
  const isOne = [file, yaml, objects].filter((each) => each !== undefined).length === 1;

  if (isOne && typeof yaml === "string") return [{ name: "<yaml>", bytes: Buffer.from(yaml) }];
  if (isOne && Array.isArray(objects)) {
    return objects.map((object, index) => {
      const name = `<objects[${index}]>`;
      return { name, bytes: Buffer.from(jsonOf(object, name, 2)) };
    });
  }
  if (isOne && (typeof file === "string" || (file instanceof URL && file.protocol === "file:"))) {
    const path = typeof file === "string" ? file : fileURLToPath(file);
    return readManifestFiles({ ...LIMITS, filename: [path], recursive: recursive === true });
  }
  throw new ArgumentError("apply takes { file: PATH }, { yaml: TEXT } or { objects: [MANIFEST] }");
}

async function store(
  gateway: Gateway,
  located: readonly Storable[],
  dryRun: boolean,
): Promise<api.Applied[]> {
  try {
    return await gateway.api.apply({ manifests: located.map(({ manifest }) => manifest), dryRun });
  } catch (error) {
    refuseErrors(problemsIn(error, located));
    throw error;
  }
}

function refuseErrors(diagnostics: readonly Located[]): void {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length === 0) return;
  const lead = `the manifests have ${count(errors.length, "error")}, so none of them is applied:`;
  throw new ManifestError([lead, ...errors.map(formatDiagnostic)].join("\n"), errors.map(present));
}

function present({ place: { file, line, column }, message }: Located): Diagnostic {
  return { file, line, column, message };
}
