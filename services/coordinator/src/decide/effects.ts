import type { Child, CommonEffect, Resource } from "@millrace/model";

type Subscription = Resource<"Subscription">;

export interface WriteChild {
  readonly kind: "writeChild";
  readonly child: Child;
  /** The write is a compare-and-set on this. */
  readonly previous: Child | undefined;
}

/**
 * Stores the last sequence of the flow's entry stream on a stage that an edit removed. That is the
 * stage's cutoff: no later event can reach it.
 */
interface CutOff {
  readonly kind: "cutOff";
  readonly subscription: Subscription;
  readonly entryUid: string;
}

/** Performs `retirement` if the former stage holds no event and no dead letter. */
export interface RetireIfFinished {
  readonly kind: "retireIfFinished";
  readonly subscription: Subscription;
  /**
   * A Sequence's first step. Calls that it began before the edit may still reply into the old
   * steps.
   */
  readonly entryStep: Subscription | undefined;
  readonly retirement: WriteChild;
}

export type FlowEffect = CommonEffect | WriteChild | CutOff | RetireIfFinished;
