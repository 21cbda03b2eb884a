export * from "./concurrency/body-budget.ts";
export * from "./nats/connection.ts";
export * from "./http/health.ts";
export * from "./http/listener.ts";
export * from "./log/log.ts";
export * from "./actors/bus.ts";
export * from "./actors/supervisor.ts";
export { Membership } from "./actors/membership.ts";
export { RepeatedWarning } from "./log/repeated-warning.ts";
export {
  HEARTBEAT_MS,
  type Heartbeat,
  FORMAT_VERSION,
  PresenceWatcher,
} from "./actors/presence.ts";
export { coalesce } from "./concurrency/coalesce.ts";
export * from "./secrets/secret-folder.ts";
