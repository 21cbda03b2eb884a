import { code, type Detail, prose, sourceLines } from "../../text/details.ts";
import type { EventTransformSpec } from "./spec.ts";

/** The sink is left to the screen, which knows where it resolves to. It goes between these two. */
export function describeTransform(
  spec: EventTransformSpec,
): Record<"expression" | "reply", Detail[]> {
  return {
    expression: code("expression", sourceLines(spec.jsonata.expression)),
    reply: describeReply(spec),
  };
}

function describeReply({ sink, reply = {} }: EventTransformSpec): Detail[] {
  if (sink === undefined) return prose("reply", "the new event");
  if (reply.jsonata) return code("reply", sourceLines(reply.jsonata.expression));
  return prose(
    "reply",
    reply.discard ? "none; the sink's answer is discarded" : "the sink's answer",
  );
}
