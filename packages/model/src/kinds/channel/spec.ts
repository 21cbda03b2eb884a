import type { DeliverySpec } from "../../policy/spec.ts";

export interface ChannelTemplate {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly spec?: { readonly delivery?: DeliverySpec };
}

export interface ChannelSpec {
  readonly channelTemplate?: ChannelTemplate;
  readonly delivery?: DeliverySpec;
}
