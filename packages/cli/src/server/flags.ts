import type { LogLevel } from "@millrace/runtime";

export const SERVICE_NAMES = ["gateway", "channel", "subscription", "coordinator"] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

/** Durations are in milliseconds. */
export interface ServerFlags {
  readonly filename?: readonly string[];
  readonly recursive?: boolean;
  readonly watch?: boolean;
  readonly output?: "json";
  readonly host: string;
  readonly port: number;
  readonly nats?: string;
  readonly prefix: string;
  readonly dedupeWindow: number;
  readonly drainTimeout: number;
  readonly logLevel: LogLevel;
  readonly logDeliveries?: boolean;
}

export interface OwnNatsFlags {
  readonly data: string;
  readonly ephemeral?: boolean;
  readonly natsHost: string;
  readonly natsPort: number;
  readonly sync: number | "always";
}

export type UpFlags = ServerFlags & OwnNatsFlags;
