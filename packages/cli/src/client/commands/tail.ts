import type { Place, Sighting } from "@millrace/api";
import { type FieldTest, fromJson, NO_LIMITS } from "@millrace/events";
import { count, printable, printableJson, shorten } from "@millrace/model/text";
import { qualifiedName, readTarget } from "@millrace/operations";
import { printWithBackpressure, tell } from "../../terminal/output.ts";
import { bad, bold, dim, warn } from "../../terminal/style.ts";
import { clientOf } from "../connect.ts";
import type { StepFlags } from "../flags.ts";
import { stepOf, stubText } from "../output/dead-letter-text.ts";
import { dataPreview, jsonWithEvent } from "../output/event-text.ts";

export interface TailFlags extends StepFlags {
  readonly where?: readonly FieldTest[];
  readonly count?: number;
  readonly output?: "json";
}

const PREVIEW_LENGTH = 120;

export async function tail(words: readonly string[], flags: TailFlags): Promise<void> {
  const name = readTarget(words, flags);
  const { step, where = [] } = flags;
  let shown = 0;
  for await (const update of clientOf(flags).tail({ ...name, step, where })) {
    switch (update.kind) {
      case "listening":
        if (update.readers === 0) tell("warning: nothing subscribes to it, so it stores no events");
        tell(`Listening to ${printable(qualifiedName(name) + (step ? `, step ${step}` : ""))}`);
        break;
      case "missed":
        tell(
          `warning: missed ${count(update.count, "event")}, which came faster than they were read`,
        );
        break;
      case "reconnected":
        tell("warning: the gateway lost NATS for a while, and may have missed events");
        break;
      case "sighting":
        await printWithBackpressure(
          flags.output ? jsonLine(update.sighting) : textLine(update.sighting),
        );
        if (++shown === flags.count) return;
    }
  }
}

function jsonLine(sighting: Sighting): string {
  return printableJson(jsonWithEvent(sighting)).replaceAll("\n", " ");
}

function textLine(sighting: Sighting): string {
  const { time, state, deadLetter, eventJson } = sighting;
  const reading = fromJson(Buffer.from(eventJson), NO_LIMITS);
  const event = reading.kind === "event" ? reading.event : undefined;
  const attribute = (name: string): string =>
    shorten(printable(String(event?.attributes.get(name) ?? "")), 128);
  const subject = attribute("subject");
  return [
    dim(new Date(time).toTimeString().slice(0, "00:00:00".length)),
    hasPlace(sighting) && bold(stepOf(sighting)),
    state === "replayed" && warn(state),
    deadLetter && bad(stubText(deadLetter)),
    attribute("id"),
    attribute("type"),
    subject && `subject=${subject}`,
    event && dim(dataPreview(event, PREVIEW_LENGTH)),
  ]
    .filter(Boolean)
    .join("  ");
}

function hasPlace(sighting: Sighting): sighting is Sighting & Place {
  return sighting.subscription !== undefined;
}
