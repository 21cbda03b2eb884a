import type { FilterExpression, TriggerFilters } from "@millrace/events/filter";

/** What a Trigger takes, as a person would say it. An event must pass every line. */
export function describeFilters({ filter, filters = [] }: TriggerFilters): string[] {
  if (filters.length > 0) return filters.map(describeExpression);
  const lines = Object.entries(filter?.attributes ?? {}).map(([name, value]) =>
    value === "" ? `${name} is set` : `${name} = ${value}`,
  );
  return lines.length > 0 ? lines : ["every event"];
}

function describeExpression({
  exact,
  prefix,
  suffix,
  all,
  any,
  not,
  cesql,
  jsonata,
}: FilterExpression): string {
  const source = cesql ?? jsonata;
  if (source !== undefined) return source.trim().replace(/\s*\n\s*/g, " ");
  if (not) return `not (${describeExpression(not)})`;
  const parts = all ?? any;
  if (parts)
    return parts.map((part) => `(${describeExpression(part)})`).join(all ? " and " : " or ");
  const relation = exact ? "=" : prefix ? "starts with" : "ends with";
  return Object.entries(exact ?? prefix ?? suffix ?? {})
    .map(([name, value]) => `${name} ${relation} ${value}`)
    .join(" and ");
}
