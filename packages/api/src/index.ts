export * from "./access.ts";
export * from "./client.ts";
export * from "./console.ts";
export * from "./errors.ts";
export * from "./history.ts";
export * from "./replay-warning.ts";
export * from "./routes.ts";
export type { Answer, OnProgress, Send, Tokens } from "./transport.ts";
export * from "./types.ts";
