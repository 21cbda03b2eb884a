import type { Addressable } from "@millrace/model";

export interface ChannelIdentity {
  readonly uid: string;
  /** Its own address first, then its flow's if it is the entry. */
  readonly addresses: readonly Addressable[];
  /** Each of a Broker's streams gives each of its consumers a consumer subject. */
  readonly hasConsumerSubjects: boolean;
}
