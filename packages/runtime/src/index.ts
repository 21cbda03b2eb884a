export * from "./budget.ts";
export * from "./connection.ts";
export * from "./health.ts";
export * from "./log.ts";
export * from "./post.ts";
export * from "./supervisor.ts";
export { Membership } from "./membership.ts";
export { RepeatedWarning } from "./repeated-warning.ts";
export { BEAT_MS, type Beat, FORMAT_VERSION, Roll } from "./roll.ts";
