import type { OutputFormat } from "../terminal/output.ts";

export interface ClientFlags {
  readonly server: string;
  readonly namespace: string;
}

export interface StepFlags extends ClientFlags {
  readonly step?: string;
}

export interface ListingFlags extends ClientFlags {
  readonly allNamespaces?: boolean;
  readonly output?: OutputFormat;
}
