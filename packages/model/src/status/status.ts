import type { ResourceName } from "../resource/resource.ts";
import type { Stopped } from "./activity.ts";
import type { Condition } from "./conditions.ts";

/** Something that a policy was resolved from. Without a generation, it is missing or going. */
export interface Input extends ResourceName {
  readonly uid?: string;
  readonly generation?: number;
  /** What `--service-url` put in the place of a missing Endpoint. */
  readonly url?: string;
}

export interface Status {
  readonly observedGeneration?: number;
  readonly conditions: readonly Condition[];
  /** Added by the gateway that was asked, and never stored. */
  readonly address?: { readonly url: string; readonly subject?: string };
  readonly inputs?: readonly Input[];
  /** Events that a missing reply has stopped. Added by the gateway. */
  readonly stopped?: Stopped;
}

export interface SubscriberStatus {
  readonly uid: string;
  readonly observedGeneration: number;
  readonly ready: "True" | "False";
  readonly message?: string;
}

export interface ChannelStatus extends Status {
  readonly subscribers?: readonly SubscriberStatus[];
  readonly deadLetterSinkUri?: string;
}
