import type { DeadLetter, LetterNews } from "@millrace/api";
import { responseText } from "@millrace/model";
import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { toDataText } from "../event-data/data-text.ts";
import { readEvent } from "../event-data/event-json.ts";
import { useRight } from "../gateway/identity.ts";
import { rememberLetter, useLetterUpdates } from "../gateway/letter-updates.ts";
import { useRead } from "../gateway/polling.ts";
import { hrefOf, stepRoute, subscriptionAt } from "../navigation/hash-route.ts";
import {
  Ago,
  Command,
  Empty,
  Facts,
  Heading,
  Loading,
  Notice,
  Pill,
  TextBox,
} from "../parts/basics.tsx";
import { EventContent } from "../parts/event-content.tsx";
import { LetterEditor } from "../parts/letter-editor.tsx";
import { Namespace } from "../parts/names.tsx";
import { Restart } from "../parts/restart.tsx";
import { Undo, UndoPill } from "../parts/undo.tsx";
import { canUndo, UNDO_STATES } from "../history/undo-wording.ts";
import { counted, errorText, isSetAside, placeText } from "../text/wording.ts";

export function LetterView({ id }: { id: string }): VNode {
  // A letter is read once, and stays on the page once it is replayed.
  const found = useRef<DeadLetter | undefined>(undefined);
  const reading = useRead(async (client) => {
    if (found.current) return found.current;
    await client.listDeadLetters({ ids: [id] }, (letter) => (found.current = letter));
    if (found.current) rememberLetter(found.current);
    return found.current ?? null;
  });
  const news = useLetterUpdates(id);

  if (reading.value) {
    const takenBySink = reading.value.takenBySink || news?.takenBySink === true;
    return <Letter letter={{ ...reading.value, takenBySink }} news={news} />;
  }
  return (
    <>
      <Heading
        title={`Dead letter ${id}`}
        above={<a href={hrefOf({ view: "dead" })}>All dead letters</a>}
      />
      <Successor news={news} />
      {reading.value === null ? (
        <Empty title="It is not here">
          <p>It may have been replayed or purged.</p>
        </Empty>
      ) : (
        <Loading reading={reading} />
      )}
    </>
  );
}

function Successor({ news }: { news: LetterNews | undefined }): VNode | null {
  const { successorId: id, successorUndo: undo } = news ?? {};
  if (id === undefined) return null;
  const link = <a href={hrefOf({ view: "letter", id })}>dead letter {id}</a>;
  if (undo === "undone")
    return <Notice tone="plain">This event is now {link}, marked as undone.</Notice>;
  return (
    <Notice tone="warn">
      {undo === "failed" ? "An undo of this event failed" : "This event failed again"}, as {link}.
    </Notice>
  );
}

function Letter({ letter, news }: { letter: DeadLetter; news: LetterNews | undefined }): VNode {
  const { id, time, attempts, destination, request, takenBySink, run, call, undo } = letter;
  const wasSetAside = isSetAside(letter.reason);
  // Most expressions are evaluated before the call, so there may have been no call and no response.
  const isUncalled = wasSetAside || letter.reason === "expression";
  const event = useMemo(() => readEvent(letter.eventJson), [letter.eventJson]);
  const shown = useMemo(
    () =>
      toDataText(event.data?.bytes ?? new Uint8Array(), event.attributes.get("datacontenttype")),
    [event],
  );
  const [taken, setTaken] = useState<"replay" | "undo">();
  const mayOperate = useRight("operate");
  const isReplayed = taken === "replay";
  const response = responseText(letter.response);
  const others = hrefOf({ view: "dead", of: subscriptionAt(letter) });

  return (
    <>
      <Heading title={`Dead letter ${id}`} above={<a href={others}>This step's dead letters</a>}>
        <Pill
          state={
            isReplayed
              ? { tone: news?.successorId ? "plain" : "good", label: "Replayed" }
              : { tone: "bad", label: errorText(letter) }
          }
        />
        {!taken && <UndoPill undo={undo} />}
        {takenBySink && <Pill state={{ tone: "warn", label: "Taken by the sink" }} />}
      </Heading>
      {!taken && <Successor news={news} />}
      <div class="beside even">
        <div class="stack">
          <section class="card stack">
            <h2>What went wrong</h2>
            <Facts
              facts={[
                [
                  wasSetAside ? "Set aside at" : "Failed at",
                  <>
                    <a href={hrefOf(stepRoute(letter))}>{placeText(letter)}</a>
                    <Namespace of={letter} />
                  </>,
                ],
                ["Call", call],
                [
                  "When",
                  <>
                    <Ago time={time} />,{" "}
                    {attempts === 0 ? "with no call" : `after ${counted(attempts, "attempt")}`}
                  </>,
                ],
                [
                  isUncalled ? "Meant for" : "Called",
                  destination ? <code>{destination}</code> : undefined,
                ],
                ["Undo", undo && !taken && UNDO_STATES[undo].text],
                ["Sink", takenBySink ? "has taken it" : "none has taken it"],
                ["Run", run && <a href={hrefOf({ view: "run", run })}>See its timeline</a>],
              ]}
            />
            <h3>{letter.reason === "status" ? "The start of the response" : "The cause"}</h3>
            {response ? (
              <TextBox label={isUncalled ? "Cause" : "Response"} text={response} />
            ) : (
              <p class="dim">It was empty.</p>
            )}
            {request !== undefined && (
              <>
                <h3>The request, without credentials</h3>
                <TextBox label="Request" text={request} />
              </>
            )}
          </section>
          <section class="card stack">
            <h2>The event</h2>
            <EventContent event={event} shown={shown} />
            <Command words={["dead", "show", "--id", id]} />
          </section>
        </div>
        {mayOperate && (
          <div class="stack">
            {undo === "undone" && <Restart letter={letter} />}
            {undo !== "undone" && taken !== "undo" && (
              <LetterEditor
                letter={letter}
                data={event.data}
                shown={shown}
                isReplayed={isReplayed}
                onReplayed={() => setTaken("replay")}
              >
                {/* Whoever has just replayed it is looking here, and on a phone cannot see the top. */}
                {isReplayed && <Successor news={news} />}
              </LetterEditor>
            )}
            {canUndo(undo) && !isReplayed && (
              <aside class="card stack" aria-labelledby="undo-title">
                <h2 id="undo-title">Undo its run</h2>
                <p class="dim">
                  This gives the event up, and takes back the calls that had finished.
                </p>
                <Undo
                  command={taken ? undefined : { ids: [id] }}
                  flags={["--id", id]}
                  unknown={{ count: undo === "unknown" ? 1 : 0, of: 1 }}
                  onDone={() => setTaken("undo")}
                />
                {taken && <Successor news={news} />}
              </aside>
            )}
          </div>
        )}
      </div>
    </>
  );
}
