import type { AckAction, InFlightMessage } from "@millrace/store";
import type { Outcome } from "../observe/observer.ts";
import type { Decoded } from "../decode.ts";
import type { ActivePolicy } from "../guard/fence.ts";
import type { Attempt } from "../handlers/handler.ts";

/** Stores what must outlive an attempt, and turns its outcome into an acknowledgement. */
export interface Recorder<Message extends Decoded> {
  /** Looks up the earlier attempts of a message that JetStream has delivered before. */
  loadAttempts?(message: InFlightMessage): Promise<void>;
  /** A nak for a message that has come before its retry is due. */
  postpone?(message: InFlightMessage, policy: ActivePolicy): Promise<AckAction> | undefined;
  /** The number of the attempt that is about to be made, counted from 1. */
  attemptOf(message: InFlightMessage): number;
  record(
    message: InFlightMessage,
    attempt: Attempt<Message>,
    outcome: Outcome,
  ): Promise<AckAction> | AckAction;
}
