import type { Settings } from "@millrace/model";
import type { LogLevel } from "@millrace/runtime";

export const SERVICE_NAMES = ["gateway", "channel", "subscription", "coordinator"] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

/** One `--endpoint [NAMESPACE/]NAME=URL`, not yet checked. */
export interface EndpointFlag {
  readonly namespace?: string;
  readonly name: string;
  readonly url: string;
}

/** Where a mesh is. */
export interface NatsFlags {
  readonly nats?: string;
  readonly natsCreds?: string;
  readonly natsNkey?: string;
  readonly natsCa?: string;
  readonly natsCert?: string;
  readonly natsKey?: string;
  readonly natsDomain?: string;
  readonly streamReplicas?: number;
  readonly prefix: string;
}

/** Durations are in milliseconds. */
export interface ServerFlags extends Partial<Settings>, NatsFlags {
  readonly filename?: readonly string[];
  readonly recursive?: boolean;
  readonly watch?: boolean;
  readonly endpoint?: readonly EndpointFlag[];
  readonly output?: "json";
  readonly host: string;
  readonly port: number;
  readonly ingressPort?: number;
  readonly publicUrl?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly tokens?: string;
  readonly allowAnonymous?: boolean;
  readonly maxManifestBytes: number;
  readonly proxy?: string;
  readonly secrets?: string;
  readonly dedupeWindow: number;
  readonly history: number;
  readonly drainTimeout: number;
  readonly expressionTimeout: number;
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

export type UpFlags = ServerFlags & OwnNatsFlags & { readonly restore?: string };
