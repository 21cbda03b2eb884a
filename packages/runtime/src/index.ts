export * from "./actors/bus.ts";
export { Membership } from "./actors/membership.ts";
export {
  FORMAT_VERSION,
  type Heartbeat,
  HEARTBEAT_MS,
  HEARTBEATS_UNTIL_GONE,
  PresenceWatcher,
} from "./actors/presence.ts";
export * from "./actors/supervisor.ts";
export * from "./concurrency/body-budget.ts";
export { coalesce } from "./concurrency/coalesce.ts";
export { TransientMap } from "./concurrency/transient-map.ts";
export * from "./http/health.ts";
export * from "./http/listener.ts";
export * from "./log/log.ts";
export { RepeatedWarning } from "./log/repeated-warning.ts";
export * from "./nats/connection.ts";
export * from "./secrets/secret-folder.ts";
