import { versionsOf } from "../kinds/api-groups.ts";
import { KIND_SPELLINGS, type KindSpelling } from "../kinds/spellings.ts";
import { anyOf, quote } from "./diagnostics/wording.ts";

/** Empty for Kubernetes' core group, whose apiVersion is only a version. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

export function spellingOf(kind: string | undefined): KindSpelling | undefined {
  return KIND_SPELLINGS.find(({ spelling }) => spelling === kind);
}

export function apiVersionProblem(
  apiVersion: string,
  {
    spelling,
    group,
    version: usual = "v1",
  }: Pick<KindSpelling, "spelling" | "group"> & Partial<KindSpelling>,
): string | undefined {
  if (groupOf(apiVersion) !== group) {
    return `must be "${group}/${usual}" for the kind ${spelling}, not ${quote(apiVersion)}`;
  }
  const version = apiVersion.slice(group.length + 1);
  if (versionsOf(group).includes(version)) return undefined;
  return `has the unknown version ${quote(version)}; expected ${anyOf(versionsOf(group))}`;
}
