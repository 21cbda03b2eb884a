import type { AnyChannel, CommonEffect, Floor, Policy } from "@millrace/model";

export type ChannelEffect =
  | CommonEffect
  | { readonly kind: "createStream" | "openStream"; readonly channel: AnyChannel }
  /** `readers` are the consumers that its Subscriptions or Triggers need. */
  | { readonly kind: "fitRetention"; readonly channel: AnyChannel; readonly readers: number }
  | {
      /** One that was attached, and has lost its files, is restored rather than created. */
      readonly kind: "createConsumer" | "restoreConsumer" | "deleteConsumer";
      readonly channel: AnyChannel;
      readonly uid: string;
    }
  | { readonly kind: "setPolicy"; readonly floor: Floor; readonly policy: Policy }
  | { readonly kind: "raiseFloor"; readonly floor: Floor; readonly previous: Floor | undefined }
  /** Closes the stream. Once it is empty, or at once if forced, erases the Channel. */
  | { readonly kind: "retire"; readonly channel: AnyChannel };
