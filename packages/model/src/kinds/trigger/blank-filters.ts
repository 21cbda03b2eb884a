import { type FieldPath, type Finding, finding } from "../../manifest/diagnostics/finding.ts";
import { type Fields, fieldsOf, isFields } from "../../manifest/fields.ts";

function blanksIn(value: unknown, path: FieldPath): FieldPath[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => blanksIn(item, [...path, index]));
  if (!isFields(value)) return [];
  return Object.entries(value).flatMap(([name, child]) =>
    child === null ? [[...path, name]] : blanksIn(child, [...path, name]),
  );
}

/**
 * Elsewhere a field with no value counts as absent. In a Trigger's filter that would let more
 * events in, or the opposite ones, when what belongs under a `not` is not indented.
 */
export function blankFilters({ spec }: Fields): Finding[] {
  const { filter, filters } = fieldsOf(spec);
  const attributes = blanksIn(fieldsOf(filter).attributes, ["spec", "filter", "attributes"]);
  const entries = blanksIn(filters, ["spec", "filters"]);
  return [
    ...attributes.map((path) => finding(path, 'has no value; give it one, or "" to match any')),
    ...entries.map((path) =>
      finding(path, "has no value; give it one, or indent what belongs to it"),
    ),
  ];
}
