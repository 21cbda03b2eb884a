import type { AnyChannel, CommonEffect, Binding, Policy } from "@millrace/model";

export type ChannelEffect =
  | CommonEffect
  | { readonly kind: "createStream" | "openStream"; readonly channel: AnyChannel }
  /** `readers` are the consumers that its Subscriptions or Triggers need. */
  | { readonly kind: "reconcileRetention"; readonly channel: AnyChannel; readonly readers: number }
  | {
      /** One that was attached, and has lost its files, is restored rather than created. */
      readonly kind: "createConsumer" | "restoreConsumer" | "deleteConsumer";
      readonly channel: AnyChannel;
      readonly uid: string;
    }
  | { readonly kind: "setPolicy"; readonly binding: Binding; readonly policy: Policy }
  | {
      readonly kind: "raiseBinding";
      readonly binding: Binding;
      readonly previous: Binding | undefined;
    }
  /** Closes the stream. Once it is empty, or at once if forced, erases the Channel. */
  | { readonly kind: "retire"; readonly channel: AnyChannel };
