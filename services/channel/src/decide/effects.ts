import type { AnyChannel, Binding, CommonEffect, Policy } from "@millrace/model";

export type ChannelEffect =
  | CommonEffect
  | { readonly kind: "createStream" | "openStream"; readonly channel: AnyChannel }
  /** Adds or removes the retention consumer. `readers` counts the Subscriptions or Triggers. */
  | { readonly kind: "reconcileRetention"; readonly channel: AnyChannel; readonly readers: number }
  | {
      /** A consumer is restored, rather than created, if it has a binding but NATS has lost it. */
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
  /** Closes the stream, and erases the Channel once it has drained, or at once if forced. */
  | { readonly kind: "retire"; readonly channel: AnyChannel };
