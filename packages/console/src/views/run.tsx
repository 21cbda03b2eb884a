import type { Timeline } from "@millrace/api";
import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { readEvent } from "../event-data/event-json.ts";
import { useHeartbeat, usePollUntil } from "../gateway/polling.ts";
import { readTimeline } from "../gateway/search-runs.ts";
import { elapsedMs } from "../history/bars.ts";
import { rowsOf } from "../history/deliveries.ts";
import { runState } from "../history/run-wording.ts";
import { hrefOf } from "../navigation/hash-route.ts";
import { Command, Empty, Heading, Loading, Notice, Pill } from "../parts/basics.tsx";
import { NameLink } from "../parts/names.tsx";
import { Waterfall } from "../parts/timeline/waterfall.tsx";
import { durationText, formatCount } from "../text/wording.ts";

export function RunView({ run }: { run: string }): VNode {
  const reading = usePollUntil(
    (client) => readTimeline(client, run),
    (timeline) => timeline?.state !== "running",
  );
  useHeartbeat();

  if (reading.value) return <Run timeline={reading.value} />;
  return (
    <>
      <Heading title={`Run ${shorten(run, 100)}`} above={<AllRuns />} />
      {reading.value === null ? (
        <Empty title="Nothing of this run is kept">
          <p>It may be older than history, or have been erased. History may also be off.</p>
        </Empty>
      ) : (
        <Loading reading={reading} />
      )}
    </>
  );
}

function AllRuns(): VNode {
  return <a href={hrefOf({ view: "runs" })}>All runs</a>;
}

function Run({ timeline }: { timeline: Timeline }): VNode {
  const { run, state, started, entry, eventJson, deliveries, omitted } = timeline;
  const { attributes } = useMemo(() => readEvent(eventJson), [eventJson]);
  const nowMs = Date.parse(timeline.now);
  const rows = rowsOf(deliveries, nowMs);
  const title = attributes.get("subject") ?? attributes.get("id") ?? run;

  return (
    <>
      <Heading title={shorten(title, 100)} above={<AllRuns />}>
        <span role="status">
          <Pill state={runState(timeline)} />
        </span>
      </Heading>
      <dl class="run-facts">
        <div>
          <dt>Type</dt>
          <dd>{shorten(attributes.get("type") ?? "", 100)}</dd>
        </div>
        <div>
          <dt>Entered at</dt>
          <dd>
            <NameLink of={entry} />
          </dd>
        </div>
        <div>
          <dt>Started</dt>
          <dd>
            <time dateTime={started}>{new Date(started).toLocaleString()}</time>
          </dd>
        </div>
        <div>
          <dt>{state === "running" ? "So far" : "Took"}</dt>
          <dd>{durationText(elapsedMs(rows.flatMap(({ bars }) => bars)))}</dd>
        </div>
        <div>
          <dt>Run id</dt>
          <dd>
            <code>{run}</code>
          </dd>
        </div>
      </dl>
      <section class="card stack">
        <h2>Timeline</h2>
        {rows.length > 0 ? (
          <Waterfall run={run} rows={rows} nowMs={nowMs} />
        ) : (
          <p class="dim">No delivery of this event is known.</p>
        )}
        {omitted > 0 && (
          <Notice tone="warn">
            This run is too long to show whole. Deliveries left out: {formatCount(omitted)}.
          </Notice>
        )}
        <Command words={["history", "--run", run]} />
      </section>
    </>
  );
}
