import { ApiError } from "@millrace/api";
import { KIND_SPELLINGS, type KindSpelling, versionsOf } from "@millrace/model";

export interface GroupVersion {
  readonly group: string;
  readonly version: string;
}

export const GROUPS: readonly string[] = [...new Set(KIND_SPELLINGS.map(({ group }) => group))];

/**
 * A kind that Knative has not brought to `v1` is listed only under its own version. kubectl would
 * otherwise prefer `v1`, and print manifests that Knative refuses.
 */
export function kindsIn({ group, version }: GroupVersion): KindSpelling[] {
  if (!GROUPS.includes(group) || !versionsOf(group).includes(version)) {
    throw new ApiError(404, `there is no API ${group}/${version}`);
  }
  return KIND_SPELLINGS.filter(
    (spelling) => spelling.group === group && ["v1", version].includes(spelling.version),
  );
}
