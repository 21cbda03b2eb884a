import type { CommonEffect, Floor, Policy, Resource } from "@millrace/model";

type Channel = Resource<"Channel">;

export type ChannelEffect =
  | CommonEffect
  | { readonly kind: "createStream" | "openStream"; readonly channel: Channel }
  | {
      readonly kind: "createConsumer" | "deleteConsumer";
      readonly channel: Channel;
      readonly uid: string;
    }
  | { readonly kind: "setPolicy"; readonly floor: Floor; readonly policy: Policy }
  | { readonly kind: "raiseFloor"; readonly floor: Floor; readonly previous: Floor | undefined }
  /** Closes the stream. Once it is empty, or at once if forced, erases the Channel. */
  | { readonly kind: "retire"; readonly channel: Channel };
