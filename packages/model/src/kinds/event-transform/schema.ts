import type { z } from "zod";
import { flag } from "../../manifest/schema/delivery.ts";
import { destination } from "../../manifest/schema/destination.ts";
import { expression } from "../../manifest/schema/expressions.ts";
import { mapping, report } from "../../manifest/schema/mapping.ts";

const jsonata = mapping({
  expression: expression.describe("JSONata. Its value is the new event."),
});

const reply = mapping({
  jsonata: jsonata.optional().describe("Makes the reply from the sink's answer."),
  discard: flag.optional().describe("Gives no reply, whatever the sink answers."),
}).superRefine((written, context) => {
  if (written.discard && written.jsonata) {
    report(context, ["discard"], 'cannot stand beside "jsonata"; keep one');
  }
});

export const eventTransformSpec = mapping(
  {
    jsonata: jsonata.describe("Makes a new event from each one that it gets."),
    sink: destination.optional().describe("Receives the new event. Without it, that is the reply."),
    reply: reply.optional().describe("What becomes of the sink's answer."),
  },
  {
    expression: 'belongs under "jsonata"',
    delivery: "is not a field of an EventTransform, which uses the policy of what refers to it",
  },
).superRefine((written, context) => {
  if (written.reply !== undefined && written.sink === undefined) {
    report(context, ["reply"], `needs a "sink", since it deals with the sink's answer`);
  }
});

export type WrittenEventTransform = z.output<typeof eventTransformSpec>;
