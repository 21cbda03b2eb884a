import type { Child, CommonEffect, Resource } from "@millrace/model";

type Subscription = Resource<"Subscription">;

export interface WriteChild {
  readonly kind: "writeChild";
  readonly child: Child;
  /** The write is a compare-and-set on this. */
  readonly previous: Child | undefined;
}

/** Notes the entry's last sequence on a former stage, as the last event that can concern it. */
interface CutOff {
  readonly kind: "cutOff";
  readonly subscription: Subscription;
  readonly entryUid: string;
}

/** Performs `retirement` if the former stage holds no event and no dead letter. */
export interface RetireIfFinished {
  readonly kind: "retireIfFinished";
  readonly subscription: Subscription;
  /** A Sequence's entry, whose calls from before the switch may still reply into the old list. */
  readonly entryStep: Subscription | undefined;
  readonly retirement: WriteChild;
}

export type FlowEffect = CommonEffect | WriteChild | CutOff | RetireIfFinished;
