import type { CloudEvent, HeaderList } from "@millrace/events";
import type { Action, RetryPolicy } from "@millrace/model";
import type { AckAction, InFlightMessage } from "@millrace/store";
import type { Observation, Outcome } from "../observe/observer.ts";
import type { Decoded, DecodedEvent } from "../decode.ts";
import type { SendFailure } from "../failure/send-failure.ts";
import type { ActivePolicy } from "../guard/fence.ts";
import type { CredentialsByTarget } from "../transport/credentials.ts";
import type { SendResult } from "../transport/send.ts";

/** One try at delivering one message, under one policy. */
export interface Attempt<Message extends Decoded> {
  readonly message: Message;
  /** Counted from 1. */
  readonly number: number;
  readonly startedAtMs: number;
  readonly policy: ActivePolicy;
  readonly credentials: CredentialsByTarget;
  /** The headers that follow the event, with this attempt's trace context among them. */
  readonly carried: HeaderList;
  readonly observation: Observation;
  /** An earlier delivery of this message may have made a call that took effect. */
  readonly isInDoubt: boolean;
  /** An operator has ended its wait for a retry. */
  readonly isMadeDue: boolean;
  /** Whether the policy has been replaced or withdrawn, so that a long wait should end. */
  readonly isOutdated: () => boolean;
  /** Whether a call may still start: there has been no edit, pause or loss of the lease. */
  readonly isPermitted: () => boolean;
}

/**
 * Does the work of an attempt. A handler only sends, and says how that went. Retries, dead letters
 * and acknowledgements are the attempt runner's business.
 */
export interface Handler<Message extends Decoded> {
  handle(attempt: Attempt<Message>): Promise<SendResult> | SendResult;
  /** How many messages the handler holds back for now. They do not count against its concurrency. */
  readonly waiting?: number;
  /** How to acknowledge a message that is to get no attempt at all. */
  skip?(message: InFlightMessage, policy: ActivePolicy): AckAction | undefined;
  /** For a handler whose retries do not follow the Subscription's own policy. */
  retryPolicy?(policy: ActivePolicy): RetryPolicy;
  /** For a handler that has more to say of a failure for good than that it makes a dead letter. */
  giveUp?(attempt: Attempt<Message>, failure: SendFailure): Outcome;
}

/** Performs one kind of action, such as a call, for an event that is known to be valid. */
export interface ActionHandler<Own extends Action> {
  handle(attempt: Attempt<DecodedEvent>, event: CloudEvent, action: Own): Promise<SendResult>;
}
