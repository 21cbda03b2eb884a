import { z } from "zod";
import { channelTemplate } from "../../kinds/channel/schema.ts";
import { quote } from "../diagnostics/wording.ts";
import { delivery } from "./delivery.ts";
import { reply } from "./destination.ts";
import { history } from "./history.ts";
import { report } from "./mapping.ts";
import { partName } from "./names.ts";

export const partFields = {
  name: partName.optional().describe("Shown in place of its position."),
  delivery: delivery.optional().describe("Overrides the flow's, field by field."),
};

/** A list of steps or branches, which must not be empty or use a name twice. */
export function parts<Part extends z.ZodType<{ name?: string }>>(part: Part): z.ZodArray<Part> {
  return z
    .array(part)
    .min(1)
    .superRefine((list, context) => {
      const positions = new Map<string, number>();
      for (const [position, { name }] of list.entries()) {
        if (name === undefined) continue;
        const first = positions.get(name);
        if (first === undefined) positions.set(name, position);
        else report(context, [position, "name"], `${quote(name)} is taken by item [${first}]`);
      }
    });
}

export const flowFields = {
  channelTemplate: channelTemplate.optional().describe("For the Channels that the flow makes."),
  reply: reply.optional().describe("Receives the events that come out of the flow."),
  delivery: delivery.optional().describe("The default for every step or branch."),
  history,
};

export type WrittenFlow = z.output<z.ZodObject<typeof flowFields>>;
