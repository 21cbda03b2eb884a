import { ApiError } from "@millrace/api";

/** These are stored and shown, so none may hold any part of a request. */
export const REFUSAL_MESSAGES = {
  unsigned: "a header with the signature, the token or the timestamp is missing",
  signature: "the signature or token does not match the secret",
  timestamp: "the signature is right, but its time is more than 5 minutes from the gateway's",
  token: "the publish token is missing or wrong",
  secret: "the gateway cannot read the source's secret",
  method: "the method is not POST",
  size: "the body is larger than an event may be",
  body: "the body was cut short, came too slowly or could not be decompressed",
  expression: "the templates in spec.event got no answer in time",
  full: "the source's backlog is full",
  unavailable: "the event could not be stored",
} as const;

export type RefusalCause = keyof typeof REFUSAL_MESSAGES;

/** A refusal whose cause does not follow from its status. */
export class WebhookRefusal extends ApiError {
  readonly refusalCause: RefusalCause;

  constructor(status: number, cause: RefusalCause) {
    super(status, REFUSAL_MESSAGES[cause]);
    this.refusalCause = cause;
  }
}

/** For the refusals that webhooks share with ordinary ingress. */
const CAUSE_BY_STATUS: Readonly<Record<number, RefusalCause>> = {
  400: "body",
  401: "token",
  403: "token",
  408: "body",
  413: "size",
  415: "body",
  429: "full",
};

export function causeOf(failure: ApiError): RefusalCause {
  if (failure instanceof WebhookRefusal) return failure.refusalCause;
  return CAUSE_BY_STATUS[failure.code] ?? "unavailable";
}
