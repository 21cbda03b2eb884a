import type { DeliveryReport } from "@millrace/api";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { toDataText } from "../../event-data/data-text.ts";
import { readEvent } from "../../event-data/event-json.ts";
import type { DeliveryRow } from "../../history/deliveries.ts";
import { statusText } from "../../history/run-wording.ts";
import { hrefOf, stepRoute } from "../../navigation/hash-route.ts";
import { placeText } from "../../text/wording.ts";
import { Facts, Moment } from "../basics.tsx";
import { EventContent } from "../event-content.tsx";
import { Namespace } from "../names.tsx";
import { UndoPill } from "../undo.tsx";
import { Attempts } from "./attempts.tsx";
import { DeliveryActions } from "./delivery-actions.tsx";

interface DetailsProps {
  readonly run: string;
  readonly row: DeliveryRow;
  readonly nowMs: number;
}

const ARRIVALS = {
  accepted: "Accepted",
  passedOn: "Arrived",
  replay: "Replayed",
  resend: "Resent",
  undo: "Undo began",
} as const;

const LETTER_FATES = {
  replayed: "has been replayed",
  undone: "was sent to be undone",
  gone: "is no longer kept",
} as const;

export function DeliveryDetails({ run, row, nowMs }: DetailsProps): VNode {
  const { delivery } = row;
  const { state, schedule, released } = delivery;
  const { via, stored, retry, isPaused, matched, deadLetter, attempts, eventJson } = delivery;
  const status = statusText(delivery, nowMs);
  const place = (
    <>
      <a href={hrefOf(stepRoute(delivery))}>{placeText(delivery)}</a>
      <Namespace of={delivery} />
    </>
  );
  return (
    <div class="delivery-details">
      <div class="stack">
        {status && <p>{status}</p>}
        <Facts
          facts={[
            ["At", place],
            [ARRIVALS[via], <Moment time={stored} />],
            ["Awaits", schedule?.awaits],
            ["With the key", schedule?.key !== undefined && <code>{schedule.key}</code>],
            [
              schedule?.awaits ? "Times out" : "Due",
              state === "scheduled" && schedule && <Moment time={schedule.due} />,
            ],
            ["Wait ended", released && <Moment time={released} />],
            ["Next attempt", retry && !isPaused && <Moment time={retry.nextAttempt} />],
            ["Last error", attempts.length === 0 && retry?.lastError],
            ["Matched", matched && <Triggers names={matched} namespace={delivery.namespace} />],
            ["Became", deadLetter && <Letter letter={deadLetter} />],
          ]}
        />
        {attempts.length > 0 && <Attempts attempts={attempts} />}
        <DeliveryActions run={run} row={row} />
      </div>
      <div class="stack">
        <h3>The event as it entered</h3>
        {eventJson === undefined ? (
          <p class="dim">It is no longer kept, or this run has too much data to show it all.</p>
        ) : (
          <Entered eventJson={eventJson} />
        )}
      </div>
    </div>
  );
}

function Entered({ eventJson }: { eventJson: string }): VNode {
  const content = useMemo(() => {
    const event = readEvent(eventJson);
    const bytes = event.data?.bytes ?? new Uint8Array();
    return { event, shown: toDataText(bytes, event.attributes.get("datacontenttype")) };
  }, [eventJson]);
  return <EventContent {...content} />;
}

function Triggers({ names, namespace }: { names: readonly string[]; namespace: string }): VNode {
  if (names.length === 0) return <>no Trigger</>;
  return (
    <ul class="chips" aria-label="Triggers that matched">
      {names.map((name) => (
        <li>
          <a href={hrefOf(stepRoute({ kind: "Trigger", namespace, subscription: name }))}>{name}</a>
        </li>
      ))}
    </ul>
  );
}

function Letter({ letter }: { letter: NonNullable<DeliveryReport["deadLetter"]> }): VNode {
  const { id, state } = letter;
  if (state === "stored") {
    return (
      <>
        <a href={hrefOf({ view: "letter", id })}>dead letter {id}</a>{" "}
        <UndoPill undo={letter.undo} />
      </>
    );
  }
  return (
    <>
      dead letter {id}, which {LETTER_FATES[state]}
    </>
  );
}
