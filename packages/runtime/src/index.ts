export * from "./budget.ts";
export * from "./connection.ts";
export * from "./health.ts";
export * from "./log.ts";
export * from "./post.ts";
export * from "./supervisor.ts";
export { Membership } from "./membership.ts";
export { Roll } from "./roll.ts";
