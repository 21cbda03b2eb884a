import type { DeadLetter } from "@millrace/api";
import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { dataFlag } from "../commands.ts";
import {
  base64Of,
  type EventData,
  indented,
  isJson,
  readEvent,
  type ShownEvent,
} from "../event-json.ts";
import { Ago, Awaited, Command, Empty, Facts, Heading, Notice, Pill } from "../parts/basics.tsx";
import { Namespace } from "../parts/names.tsx";
import { Replay } from "../parts/replay.tsx";
import { useHeartbeat, useRead } from "../reading.ts";
import { hrefOf, stepRoute, subscriptionAt } from "../route.ts";
import { counted, errorText, placeText, responseText, stepText } from "../wording.ts";

/** The failure is shown above the event, decoded. */
const UNSHOWN = /^(specversion|knativeerror(dest|code|data))$/;

export function LetterView({ id }: { id: string }): VNode {
  // A letter never changes, and stays on the page once it is replayed.
  const found = useRef<DeadLetter | undefined>(undefined);
  const reading = useRead(async (client) => {
    if (found.current) return found.current;
    await client.listDeadLetters({ ids: [id] }, (letter) => (found.current = letter));
    return found.current ?? null;
  });
  useHeartbeat();

  if (reading.value) return <Letter letter={reading.value} />;
  return (
    <>
      <Heading
        title={`Dead letter ${id}`}
        above={<a href={hrefOf({ view: "dead" })}>All dead letters</a>}
      />
      {reading.value === null ? (
        <Empty title="It is not here">
          <p>It may have been replayed or purged.</p>
        </Empty>
      ) : (
        <Awaited reading={reading} />
      )}
    </>
  );
}

function Letter({ letter }: { letter: DeadLetter }): VNode {
  const { id, time, attempts, destination, takenBySink } = letter;
  const event = useMemo(() => readEvent(letter.eventJson), [letter]);
  const [isReplayed, setReplayed] = useState(false);
  const response = responseText(letter.response);
  const others = hrefOf({ view: "dead", of: subscriptionAt(letter) });

  return (
    <>
      <Heading title={`Dead letter ${id}`} above={<a href={others}>This step's dead letters</a>}>
        <Pill
          state={
            isReplayed
              ? { tone: "good", label: "Replayed" }
              : { tone: "bad", label: errorText(letter) }
          }
        />
      </Heading>
      <div class="beside even">
        <div class="stack">
          <section class="card stack">
            <h2>What went wrong</h2>
            <Facts
              facts={[
                [
                  "Failed at",
                  <>
                    <a href={hrefOf(stepRoute(letter))}>{placeText(letter)}</a>
                    <Namespace of={letter} />
                  </>,
                ],
                [
                  "When",
                  <>
                    <Ago time={time} />, after {counted(attempts, "attempt")}
                  </>,
                ],
                ["Called", destination ? <code>{destination}</code> : undefined],
                ["Sink", takenBySink ? "has taken it" : "none has taken it"],
              ]}
            />
            <h3>{letter.reason === "status" ? "The start of the response" : "The cause"}</h3>
            {response ? <pre>{response}</pre> : <p class="dim">It was empty.</p>}
          </section>
          <EventCard event={event} id={id} />
        </div>
        <Mend
          letter={letter}
          data={event.data ?? { form: "text", text: "" }}
          isReplayed={isReplayed}
          onReplayed={() => setReplayed(true)}
        />
      </div>
    </>
  );
}

function EventCard({ event: { attributes, data }, id }: { event: ShownEvent; id: string }): VNode {
  const shown = [...attributes].filter(([name]) => !UNSHOWN.test(name));
  return (
    <section class="card stack">
      <h2>The event</h2>
      <Facts facts={shown.map(([name, value]) => [name, <code>{value}</code>])} />
      <h3>{data?.form === "base64" ? "Data, in base64" : "Data"}</h3>
      {data?.text ? (
        <pre>{data.form === "json" ? indented(data.text) : data.text}</pre>
      ) : (
        <p class="dim">It has none.</p>
      )}
      <Command words={["dead", "show", "--id", id]} />
    </section>
  );
}

interface MendProps {
  readonly letter: DeadLetter;
  readonly data: EventData;
  readonly isReplayed: boolean;
  readonly onReplayed: () => void;
}

function Mend({
  letter,
  data: { form, text: original },
  isReplayed,
  onReplayed,
}: MendProps): VNode {
  const [text, setText] = useState(original);
  // A text area has only one kind of line break.
  const isMended = text !== original && text !== original.replace(/\r\n?/g, "\n");
  const data = isMended ? base64Of({ form, text }) : undefined;
  const isUnreadable = isMended && data === undefined;
  const mending = form === "base64" ? ["--data", "@FILE"] : dataFlag(text);

  return (
    <aside class="card stack" aria-labelledby="mend-title">
      <h2 id="mend-title">Replay it</h2>
      <p class="dim">
        It goes back to the step that failed it. If the data is at fault, mend it here.
      </p>
      <label>
        {form === "base64" ? "Data to send, in base64" : "Data to send"}
        <textarea
          rows={8}
          spellcheck={false}
          readOnly={isReplayed}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      {isUnreadable && <Notice tone="bad">This is not base64.</Notice>}
      {isMended && form === "json" && !isJson(text) && (
        <Notice tone="bad">This is not valid JSON, so the replay would be refused.</Notice>
      )}
      <Replay
        command={isReplayed || isUnreadable ? undefined : { ids: [letter.id], data }}
        flags={["--id", letter.id, ...(isMended ? mending : [])]}
        to={stepText(letter)}
        onReplayed={onReplayed}
      />
    </aside>
  );
}
