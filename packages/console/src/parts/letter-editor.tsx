import type { DeadLetter } from "@millrace/api";
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import {
  type DataText,
  decodeUtf8,
  encode,
  type Notation,
  toBase64,
} from "../event-data/data-text.ts";
import type { EventData } from "../event-data/event-json.ts";
import { jsonFault, positionText } from "../event-data/json-errors.ts";
import { useRetainedState } from "../state/retained-state.ts";
import { dataFlag, type Words } from "../text/commands.ts";
import { counted, formatCount, stepText } from "../text/wording.ts";
import { Notice } from "./basics.tsx";
import { Replay } from "./replay.tsx";

interface EditorProps {
  readonly letter: DeadLetter;
  readonly data: EventData | undefined;
  /** The data as it is first shown. */
  readonly shown: DataText;
  readonly isReplayed: boolean;
  readonly onReplayed: () => void;
  /** Goes below the result of the replay. */
  readonly children?: ComponentChildren;
}

type Edit =
  | { readonly kind: "none" }
  | { readonly kind: "refused"; readonly fault: string }
  | { readonly kind: "data"; readonly base64: string; readonly size: number; readonly flag: Words };

const ESCAPES = String.raw`\xNN is one byte in hex, \r is byte 13, and \\ is a backslash.`;
const HINTS: Readonly<Record<Notation, string | undefined>> = {
  plain: undefined,
  crlf: "Its lines end in CR LF, and so will any that you add.",
  escapedText: ESCAPES,
  escapedBytes: ESCAPES,
};

/** Replays one dead letter, with its data as it is or edited. */
export function LetterEditor(props: EditorProps): VNode {
  const { letter, data, shown, isReplayed, onReplayed, children } = props;
  const { notation } = shown;
  const [text, setText] = useRetainedState(`letter ${letter.id} ${letter.time}`, shown.text);
  const edit = useMemo(
    (): Edit => (text === shown.text ? { kind: "none" } : readEdit({ notation, text }, data)),
    [text],
  );
  const edited = edit.kind === "data" ? edit : undefined;
  const size = data?.bytes.length ?? 0;
  const canReplay = !isReplayed && edit.kind !== "refused";

  return (
    <aside class="card stack" aria-labelledby="editor-title">
      <h2 id="editor-title">Replay it</h2>
      <p class="dim">
        {letter.undo === "failed"
          ? "Only this undo is tried again."
          : "It goes back to the step that failed it."}{" "}
        If the data is at fault, edit it here.
      </p>
      <label>
        Data to send
        <textarea
          rows={8}
          spellcheck={false}
          autocapitalize="off"
          readOnly={isReplayed}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      {HINTS[notation] && <p class="dim">{HINTS[notation]}</p>}
      {edit.kind === "refused" && <Notice tone="bad">{edit.fault}</Notice>}
      {canReplay && edited && notation === "escapedBytes" && edited.size !== size && (
        <Notice tone="warn">
          It was {counted(size, "byte")}, and is now {formatCount(edited.size)}. If its format
          stores lengths, as protobuf does, edit those too.
        </Notice>
      )}
      <Replay
        command={canReplay ? { ids: [letter.id], data: edited?.base64 } : undefined}
        flags={["--id", letter.id, ...(edited?.flag ?? [])]}
        taken={{ count: letter.takenBySink ? 1 : 0, of: 1 }}
        to={stepText(letter)}
        onDone={onReplayed}
      />
      {children}
    </aside>
  );
}

function readEdit(typed: DataText, original: EventData | undefined): Edit {
  const encoding = encode(typed);
  if (encoding.kind === "badEscape") {
    const position = positionText(typed.text, encoding.offset);
    return { kind: "refused", fault: `The backslash at ${position} begins no escape.` };
  }
  const { bytes } = encoding;
  const text = decodeUtf8(bytes);
  // The gateway reads past a byte order mark, so one is no fault here either.
  const fault = original?.isJson ? jsonFault(text?.replace(/^\ufeff/, "") ?? "") : undefined;
  if (fault !== undefined) return { kind: "refused", fault };
  return { kind: "data", base64: toBase64(bytes), size: bytes.length, flag: dataFlag(text) };
}
