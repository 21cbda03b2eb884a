import type { Sighting } from "@millrace/api";
import type { ResourceName } from "@millrace/model";
import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { previewOf } from "../event-data/preview.ts";
import { MAX_TAILS } from "../gateway/tail-limit.ts";
import {
  SIGHTINGS_KEPT,
  type TailStatus,
  tailOf,
  UNWATCHED_MINUTES,
} from "../gateway/tail-session.ts";
import { hrefOf } from "../navigation/hash-route.ts";
import { useCell } from "../state/cell.ts";
import { named } from "../text/commands.ts";
import { counted, sentence, stepText } from "../text/wording.ts";
import { Action, Notice, Pill } from "./basics.tsx";

const PREVIEW_LENGTH = 240;

const STOP_TEXTS = {
  crowded: `Stopped for a newer tail. A browser has connections for only ${MAX_TAILS}, in all its tabs together.`,
  unwatched: `Stopped after ${UNWATCHED_MINUTES} minutes out of view.`,
} as const;

export function Tail({ of }: { of: ResourceName }): VNode {
  const session = tailOf(of);
  useEffect(() => session.watch(), [session]);
  const tail = useCell(session.shown);
  const isRunning = tail.status.kind !== "stopped";

  return (
    <section class="card stack">
      <h2>Tail</h2>
      <p class="dim">Shows events as they are stored, and consumes nothing.</p>
      <Action
        words={["tail", ...named(of)]}
        onClick={() => (isRunning ? session.stop() : session.start())}
      >
        {isRunning ? "Stop the tail" : "Start the tail"}
      </Action>
      <Status status={tail.status} />
      {tail.missed > 0 && (
        <Notice tone="warn">
          Missed {counted(tail.missed, "event")}, which came faster than they were read.
        </Notice>
      )}
      {tail.hasGap && (
        <Notice tone="warn">It was cut off for a while, and may have missed events.</Notice>
      )}
      <ol class="sightings" aria-label="Events">
        {tail.sightings.map((sighting) => (
          <Line key={sighting.number} sighting={sighting} />
        ))}
      </ol>
    </section>
  );
}

function Status({ status }: { status: TailStatus }): VNode | null {
  switch (status.kind) {
    case "connecting":
      return null;
    case "listening":
      return <Notice tone="plain">Listening. The newest {SIGHTINGS_KEPT} are kept here.</Notice>;
    case "retrying":
      return <Notice tone="warn">{sentence(status.failure)}. The tail keeps trying.</Notice>;
    case "stopped":
      return status.cause ? <Notice tone="warn">{STOP_TEXTS[status.cause]}</Notice> : null;
  }
}

function Line({ sighting }: { sighting: Sighting }): VNode {
  const { time, state, deadLetter, kind, namespace, subscription, step, run } = sighting;
  // The list is drawn again for each new event, and an event can be a megabyte long.
  const { attributes, preview } = useMemo(
    () => previewOf(sighting.eventJson, PREVIEW_LENGTH),
    [sighting],
  );
  const names = ["id", "type", "subject"].flatMap((name) => attributes.get(name) ?? []);
  return (
    <li>
      <p class="fields">
        <time class="dim" dateTime={time}>
          {new Date(time).toLocaleTimeString()}
        </time>
        {kind && namespace && subscription && (
          <strong>{stepText({ kind, namespace, subscription, step })}</strong>
        )}
        {state === "replayed" && <Pill state={{ tone: "warn", label: "Replayed" }} />}
        {deadLetter && (
          <a class="bad" href={hrefOf({ view: "letter", id: deadLetter.id })}>
            dead letter {deadLetter.id}
          </a>
        )}
        <span>{names.map((text) => shorten(text, 128)).join(" · ")}</span>
        {run && <a href={hrefOf({ view: "run", run })}>timeline</a>}
      </p>
      {preview && <code class="dim">{preview}</code>}
    </li>
  );
}
