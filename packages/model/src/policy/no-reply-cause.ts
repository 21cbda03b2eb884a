import { displayName } from "../resource/resource.ts";
import type { Target } from "./policy.ts";

/** Why an EventTransform's answer was no event. Undefined if the answer was a service's own. */
export function noReplyCauseOf(subscriber: Target | undefined): string | undefined {
  if (subscriber?.kind !== "transform") return undefined;
  const { name, sink, reply } = subscriber;
  const shown = displayName({ kind: "EventTransform", name });
  if (sink === undefined)
    return `the value of ${shown} had no "specversion", so it was no CloudEvent`;
  if (reply?.discard) return `${shown} discards its sink's answer`;
  if (reply?.jsonata)
    return `the reply of ${shown} had no "specversion", or its sink's answer was empty`;
  return noReplyCauseOf(sink);
}
