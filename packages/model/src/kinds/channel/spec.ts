import type { DeliverySpec } from "../../policy/spec.ts";
import type { HistorySpec } from "../../resource/history-spec.ts";

export interface ChannelTemplate {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly spec?: { readonly delivery?: DeliverySpec };
}

export interface ChannelSpec {
  readonly channelTemplate?: ChannelTemplate;
  readonly delivery?: DeliverySpec;
  readonly history?: HistorySpec;
  /** Only on a WebhookSource's own Channel, where it takes the place of `--dedupe-window`. */
  readonly dedupe?: string;
}
