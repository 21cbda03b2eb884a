import type { Addressable } from "@millrace/model";

export interface ChannelIdentity {
  readonly uid: string;
  /** The channel's own address, followed by its flow's address if it is the flow's entry. */
  readonly addresses: readonly Addressable[];
  /** True for a Broker's streams, where each consumer has a subject of its own. */
  readonly hasConsumerSubjects: boolean;
}
