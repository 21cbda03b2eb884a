import type { AnyChannel, CommonEffect, Floor, Policy } from "@millrace/model";

export type ChannelEffect =
  | CommonEffect
  | { readonly kind: "createStream" | "openStream" | "createRouter"; readonly channel: AnyChannel }
  | {
      readonly kind: "createConsumer" | "deleteConsumer";
      readonly channel: AnyChannel;
      readonly uid: string;
    }
  | { readonly kind: "setPolicy"; readonly floor: Floor; readonly policy: Policy }
  | { readonly kind: "raiseFloor"; readonly floor: Floor; readonly previous: Floor | undefined }
  /** Closes the stream. Once it is empty, or at once if forced, erases the Channel. */
  | { readonly kind: "retire"; readonly channel: AnyChannel };
