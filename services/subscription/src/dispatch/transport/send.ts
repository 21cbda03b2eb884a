/** What is asked of the sender, and what it answers. */

import type { CloudEvent, HeaderList } from "@millrace/events";
import type { Conduct, Statuses } from "@millrace/model";
import type { EnvelopeMeta, Output, Retry } from "@millrace/store";
import type { SendFailure } from "../failure/send-failure.ts";
import type { OpenCalls } from "../observe/open-calls.ts";
import { type Call, type PlainRequest, type Response, UNWANTED_BODY_BYTES } from "./call.ts";
import type { CredentialsByTarget } from "./credentials.ts";

/** One event on its way to one target. */
export interface SendRequest {
  readonly event: CloudEvent;
  /** If this is set, it is sent in the place of the event. */
  readonly plain?: PlainRequest;
  readonly meta: EnvelopeMeta;
  readonly run: string | undefined;
  /** The same on every attempt, so that a channel stores the event once. */
  readonly key: string;
  /** For a service outside. It is the same on a replay too, which a channel must not drop. */
  readonly idempotencyKey: string;
  readonly route: Conduct;
  readonly credentials: CredentialsByTarget;
  /** Whether waiting for a channel has become pointless, as after a change of policy. */
  readonly isOutdated: () => boolean;
  /** Whether a call may still start, after a wait for an EventTransform's expression. */
  readonly isPermitted: () => boolean;
  /** The Subscription's uid. A slow EventTransform delays only the owner that it runs for. */
  readonly owner: string;
  /** Learns of each call to a service outside, so that one that hangs is noticed. */
  readonly openCalls?: OpenCalls;
}

/** How a service outside the mesh is asked, and how its answer is read. */
export interface SendOptions extends Pick<Call, "bodyLimit" | "reserve" | "needsBody"> {
  /** Sent with a CloudEvent, and not with a plain request. */
  readonly headers: HeaderList;
  readonly statuses?: Statuses;
}

/** For a reply address or a sink, whose answer is of no use. */
export function ignoringBody(namespace: string): SendOptions {
  return { headers: [["kn-namespace", namespace]], bodyLimit: () => UNWANTED_BODY_BYTES };
}

export interface Accepted {
  readonly kind: "accepted";
  readonly response?: Response;
  /** The events that it stored in channels. */
  readonly outputs?: readonly Output[];
  /** There was somewhere to pass a reply on to, and no reply. */
  readonly endedEarly?: boolean;
  /** Nobody was called, because of `when` or a filter. */
  readonly isSkipped?: boolean;
  /** Why a filter failed, if that is why the event was skipped. */
  readonly filterError?: string;
  /** This delivery is over, but the step is not: it has stored the event for itself again. */
  readonly deferral?: Deferral;
  /** The attempt itself was no call. If the step made any, each was observed by itself. */
  readonly isSummary?: boolean;
  /** The step may have calls that this delivery never began, and that a repeat of it would make. */
  readonly mayLeaveCalls?: boolean;
  /** Another delivery has ended the event, and history must go on showing how. */
  readonly isAlreadyRecorded?: boolean;
}

/** The success of a step that made no call, or several, and so has no response of its own. */
export const PASSED: Accepted = { kind: "accepted", isSummary: true };

type Deferral =
  | { readonly kind: "scheduled"; readonly sequence: number; readonly dueMs: number }
  | { readonly kind: "continued" };

/** Neither delivered nor failed: the whole delivery is to start again. */
export interface Interrupted {
  readonly kind: "interrupted";
  /** Set if it is to start again only when one of its calls is due for this retry. */
  readonly retry?: Retry;
}

export type SendResult = Accepted | Interrupted | SendFailure;
