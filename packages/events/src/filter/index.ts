export { cesqlProblem, cesqlWarning } from "./cesql/cesql.ts";
export { compileFilters, type FilterExpression, type TriggerFilters } from "./filters.ts";
