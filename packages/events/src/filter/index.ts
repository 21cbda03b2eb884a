export { cesqlProblem, cesqlWarning } from "./cesql/cesql.ts";
export { FilterIndex } from "./filter-index.ts";
export type { FilterExpression, TriggerFilters } from "./filters.ts";
