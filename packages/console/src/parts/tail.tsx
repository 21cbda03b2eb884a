import type { Sighting, TailNews } from "@millrace/api";
import type { ResourceName } from "@millrace/model";
import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { named } from "../commands.ts";
import { toDataText } from "../data-text.ts";
import { readEvent } from "../event-json.ts";
import { hrefOf } from "../route.ts";
import { useTask } from "../task.ts";
import { counted, stepText } from "../wording.ts";
import { Action, Notice, Pill, TaskNews } from "./basics.tsx";

interface Heard {
  /** The newest first. */
  readonly sightings: readonly (Sighting & { readonly number: number })[];
  readonly readers?: number;
  readonly missed: number;
  readonly wasCut?: boolean;
}

const NOTHING: Heard = { sightings: [], missed: 0 };
const KEPT = 50;
const PREVIEW_LENGTH = 240;
/** A busy channel would otherwise redraw the list for each event. */
const REDRAW_MS = 150;

export function Tail({ of }: { of: ResourceName }): VNode {
  const [heard, setHeard] = useState(NOTHING);
  const task = useTask<void>();
  const start = (): void =>
    task.run(async (client) => {
      let all = NOTHING;
      let redraw: ReturnType<typeof setTimeout> | undefined;
      setHeard(all);
      for await (const news of client.tail({ ...of, where: [] })) {
        all = withNews(all, news);
        redraw ??= setTimeout(() => {
          redraw = undefined;
          setHeard(all);
        }, REDRAW_MS);
      }
    });

  return (
    <section class="card stack">
      <h2>Tail</h2>
      <p class="dim">Shows events as they are stored, and consumes nothing.</p>
      <Action words={["tail", ...named(of)]} onClick={task.isRunning ? task.reset : start}>
        {task.isRunning ? "Stop the tail" : "Start the tail"}
      </Action>
      <TaskNews task={task} doing="Listening" />
      {task.isRunning && heard.readers !== undefined && (
        <Notice tone={heard.readers > 0 ? "plain" : "warn"}>
          {heard.readers > 0
            ? `Listening. The newest ${KEPT} are kept here.`
            : "Nothing subscribes to it, so it stores no events."}
        </Notice>
      )}
      {heard.missed > 0 && (
        <Notice tone="warn">
          Missed {counted(heard.missed, "event")}, which came faster than they were read.
        </Notice>
      )}
      {heard.wasCut && (
        <Notice tone="warn">The gateway lost NATS for a while, and may have missed events.</Notice>
      )}
      <ol class="sightings" aria-label="Events">
        {heard.sightings.map((sighting) => (
          <Line key={sighting.number} sighting={sighting} />
        ))}
      </ol>
    </section>
  );
}

function withNews(heard: Heard, news: TailNews): Heard {
  switch (news.kind) {
    case "listening":
      return { ...heard, readers: news.readers };
    case "missed":
      return { ...heard, missed: heard.missed + news.count };
    case "reconnected":
      return { ...heard, wasCut: true };
    case "sighting": {
      const newest = { ...news.sighting, number: (heard.sightings[0]?.number ?? 0) + 1 };
      return { ...heard, sightings: [newest, ...heard.sightings.slice(0, KEPT - 1)] };
    }
  }
}

function Line({ sighting }: { sighting: Sighting }): VNode {
  const { time, state, deadLetter, kind, namespace, subscription, step } = sighting;
  const { attributes, data } = readEvent(sighting.eventJson);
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
      </p>
      {data && (
        <code class="dim">
          {shorten(toDataText(data.bytes, attributes.get("datacontenttype")).text, PREVIEW_LENGTH)}
        </code>
      )}
    </li>
  );
}
