import { fileURLToPath } from "node:url";
import { MANIFEST_BYTES } from "@millrace/model";
import {
  formatDiagnostic,
  type Diagnostic as Located,
  type LocatedManifest,
  type ManifestFile,
  readManifests,
} from "@millrace/model/manifest";
import { count } from "@millrace/model/text";
import { readManifestFiles } from "@millrace/operations/manifests";
import type { Diagnostic, Manifests } from "../client-types.ts";
import { ArgumentError, ManifestError } from "../errors.ts";
import { refuseNulls } from "./arguments.ts";
import { jsonOf } from "./event.ts";

type Method = "apply" | "delete";

const FORMS = "{ file: PATH }, { yaml: TEXT } or { objects: [MANIFEST] }";
const SOURCES = { apply: FORMS, delete: `a target such as "sequence/orders", or ${FORMS}` };
const OUTCOMES = { apply: "applied", delete: "deleted" };

/** The gateway has the limit on steps, and checks it. */
const LIMITS = { maxManifestBytes: MANIFEST_BYTES, maxSteps: Number.POSITIVE_INFINITY };

interface Loaded {
  readonly manifests: readonly LocatedManifest[];
  readonly warnings: readonly Located[];
}

/** Reads and checks the manifests that `method` was given. */
export async function loadManifests(
  sources: Manifests | readonly Manifests[],
  namespace: string,
  method: Method,
): Promise<Loaded> {
  const files = await Promise.all([sources].flat().map((source) => filesOf(source, method)));
  const { manifests, diagnostics } = readManifests(files.flat(), namespace, LIMITS);
  refuseErrors(diagnostics, method);
  if (manifests.length === 0 && diagnostics.length === 0) {
    throw new ArgumentError(`there are no manifests in what was given to ${method}`);
  }
  return { manifests, warnings: diagnostics };
}

async function filesOf(source: Manifests, method: Method): Promise<ManifestFile[]> {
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
  throw new ArgumentError(`${method} takes ${SOURCES[method]}`);
}

export function refuseErrors(diagnostics: readonly Located[], method: Method): void {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length > 0)
    throw refusal(`the manifests have ${count(errors.length, "error")}`, errors, method);
}

export function refusal(
  cause: string,
  diagnostics: readonly Located[],
  method: Method,
): ManifestError {
  const lead = `${cause}, so none of them is ${OUTCOMES[method]}:`;
  const message = [lead, ...diagnostics.map(formatDiagnostic)].join("\n");
  return new ManifestError(message, diagnostics.map(presentDiagnostic));
}

export function presentDiagnostic({ place: { file, line, column }, message }: Located): Diagnostic {
  return { file, line, column, message };
}
