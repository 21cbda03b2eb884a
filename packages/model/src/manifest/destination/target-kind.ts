/** Which kinds a `ref` may name. */

import { isAddressable, isPassive } from "../../kinds/roles.ts";
import { KIND_SPELLINGS } from "../../kinds/spellings.ts";
import { apiVersionProblem, groupOf, spellingOf } from "../api-version.ts";
import { nearest, quote } from "../diagnostics/wording.ts";
import { API_VERSION, isNearMiss, KIND } from "../identify.ts";

const SERVICE_GROUPS: readonly string[] = ["", "serving.knative.dev"];
const KNOWN_GROUPS: readonly string[] = [
  ...SERVICE_GROUPS,
  ...KIND_SPELLINGS.map(({ group }) => group),
];
const TARGET_KINDS: readonly string[] = [
  "Service",
  ...KIND_SPELLINGS.filter(isPassive).map(({ spelling }) => spelling),
  ...KIND_SPELLINGS.filter(isAddressable).map(({ spelling }) => spelling),
];

/** A kind that Millrace does not run, such as KafkaSink. It is looked up as a Service is. */
export function isForeignKind(kind: string | undefined): kind is string {
  return kind !== undefined && kind !== "Service" && spellingOf(kind) === undefined;
}

/** A misspelt Broker must not pass for a foreign kind. Another project's group rules that out. */
function looksMisspelt(kind: string, apiVersion: string | undefined): boolean {
  const mayBeOurs = KNOWN_GROUPS.includes(groupOf(apiVersion ?? ""));
  return mayBeOurs && TARGET_KINDS.some((known) => isNearMiss(kind, known));
}

export function targetKindProblem(
  kind: string,
  apiVersion: string | undefined,
): string | undefined {
  if (TARGET_KINDS.includes(kind)) return undefined;
  if (isForeignKind(kind) && KIND.test(kind) && !looksMisspelt(kind, apiVersion)) return undefined;
  const meant = nearest(kind, TARGET_KINDS);
  const hint = meant === undefined ? "" : `; did you mean "${meant}"?`;
  return `must be a kind that accepts events, such as Service, Channel or Broker, not ${quote(kind)}${hint}`;
}

export function targetVersionProblem(
  apiVersion: string,
  kind: string | undefined,
): string | undefined {
  const spelling = spellingOf(kind);
  if (spelling !== undefined) return apiVersionProblem(apiVersion, spelling);
  if (isForeignKind(kind)) {
    if (API_VERSION.test(apiVersion)) return undefined;
    return `must be a group and a version, like "example.com/v1", not ${quote(apiVersion)}`;
  }
  const isVersioned = /(?:^|\/)v\d[a-z\d]*$/.test(apiVersion);
  if (isVersioned && SERVICE_GROUPS.includes(groupOf(apiVersion))) return undefined;
  const target = kind === undefined ? "a ref without a kind, which names a Service" : "a Service";
  return `must be "serving.knative.dev/v1" or "v1" for ${target}, not ${quote(apiVersion)}`;
}
