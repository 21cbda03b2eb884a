import type { ChannelTemplate } from "../kinds/channel/spec.ts";
import type { DeliverySpec, Destination } from "../policy/spec.ts";
import type { HistorySpec } from "../resource/history-spec.ts";

/** What the specs of a Sequence and a Parallel have in common. */
export interface FlowSpec {
  readonly channelTemplate?: ChannelTemplate;
  readonly reply?: Destination;
  readonly delivery?: DeliverySpec;
  readonly history?: HistorySpec;
}
