import type { CloudEvent, EventLimits } from "@millrace/events";
import type { Route } from "@millrace/model";
import type { Baggage } from "@millrace/store";
import type { Arrival, Courier, Errand } from "./courier.ts";
import { carriedOnward, readReply, replyBodyLimit } from "./reply.ts";
import { finalSetback } from "./verdict.ts";

export interface Attempt {
  readonly event: CloudEvent;
  /** With this hop already counted. */
  readonly baggage: Baggage;
  readonly key: string;
  readonly route: Route;
  /** A filter answers with no event on purpose. */
  readonly isFilter: boolean;
  readonly namespace: string;
  readonly limits: EventLimits;
  isOutdated(): boolean;
}

/** Calls the subscriber and passes on its reply. The event is "taken" only if both succeed. */
export async function attempt(
  courier: Courier,
  given: Attempt,
  reserve: Errand["reserve"],
): Promise<Arrival> {
  const { baggage, route, namespace, limits } = given;
  const subscriber = courier.addressOf(route.subscriber);

  const called = await courier.take(route.subscriber, {
    ...given,
    headers: [
      ["prefer", "reply"],
      ["kn-namespace", namespace],
    ],
    reserve,
    bodyLimit: (status, headers) => replyBodyLimit(status, headers, limits),
  });
  if (called.kind !== "taken" || called.response === undefined) return called;

  const reply = readReply(called.response, limits);
  if (reply.kind === "invalid") {
    return finalSetback("reply", subscriber, 502, `invalid reply: ${reply.message}`);
  }
  if (route.reply === undefined) return called;
  if (reply.kind === "none") return { ...called, endedEarly: !given.isFilter };

  const forwarded = await courier.take(route.reply, {
    ...given,
    event: reply.event,
    baggage: { ...baggage, carried: carriedOnward(baggage.carried, called.response.headers) },
    headers: [["kn-namespace", namespace]],
  });
  if (forwarded.kind !== "setback") return forwarded.kind === "taken" ? called : forwarded;
  return { ...forwarded, failure: { ...forwarded.failure, reason: "reply" } };
}
