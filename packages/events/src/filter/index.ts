export { cesqlProblem, cesqlWarning } from "./cesql/cesql.ts";
export { FilterIndex } from "./filter-index.ts";
export { compileFilters, type FilterExpression, type TriggerFilters } from "./filters.ts";
