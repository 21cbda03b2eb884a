export * from "./client.ts";
export * from "./errors.ts";
export * from "./routes.ts";
export * from "./types.ts";
