import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { DataText } from "../event-data/data-text.ts";
import { indented, isJson, type ShownEvent } from "../event-data/event-json.ts";
import { counted } from "../text/wording.ts";
import { Facts, TextBox } from "./basics.tsx";

/** A dead letter's failure is shown apart from its event, decoded. */
const UNSHOWN = /^(specversion|knativeerror(dest|code|data))$/;

/** An event's attributes, and then its data. */
export function EventContent({ event, shown }: { event: ShownEvent; shown: DataText }): VNode {
  const attributes = [...event.attributes].filter(([name]) => !UNSHOWN.test(name));
  const isEscaped = shown.notation === "escapedText" || shown.notation === "escapedBytes";
  const text = useMemo(() => {
    const canIndent = event.data?.isJson && !isEscaped && isJson(shown.text);
    return canIndent ? indented(shown.text) : shown.text;
  }, [shown]);
  return (
    <>
      <Facts facts={attributes.map(([name, value]) => [name, <code>{value}</code>])} />
      <h3>
        Data, {counted(event.data?.bytes.length ?? 0, "byte")}
        {isEscaped && ", shown with escapes"}
      </h3>
      {text ? <TextBox label="Data" text={text} /> : <p class="dim">It has none.</p>}
    </>
  );
}
