import type { LetterGroupKey, LetterRow } from "@millrace/api";
import { displayName, sameName } from "@millrace/model";
import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { selected } from "../commands.ts";
import { Ago, Awaited, Command, Empty, Heading, Notice } from "../parts/basics.tsx";
import { Namespace } from "../parts/names.tsx";
import { Pager } from "../parts/paging.tsx";
import { Replay } from "../parts/replay.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { usePoll, useRead } from "../reading.ts";
import { hrefOf, stepRoute } from "../route.ts";
import { counted, errorText, placeText, responseText, stepText } from "../wording.ts";

const COLUMNS: readonly Column<LetterRow>[] = [
  {
    head: "Event",
    style: "main",
    cell: ({ id, eventId, type, subject }) => (
      <>
        <a class="name" href={hrefOf({ view: "letter", id })}>
          {shorten(eventId, 64)}
        </a>
        <span class="dim second">{shorten(subject ? `${type} · ${subject}` : type, 100)}</span>
      </>
    ),
  },
  {
    head: "Response",
    style: "wide",
    cell: ({ response }) => <code>{shorten(responseText(response), 120)}</code>,
  },
  { head: "Failed", style: "number", cell: ({ time }) => <Ago time={time} /> },
];

interface GroupProps {
  readonly groupKey: LetterGroupKey;
  readonly before: number | undefined;
}

export function GroupView({ groupKey: key, before }: GroupProps): VNode {
  const { reason, code } = key;
  const reading = usePoll((client) => client.letterGroups());
  const { groups = [], unsorted = 0 } = reading.value ?? {};
  const group = groups.find(
    ({ key: each }) => sameName(each, key) && each.reason === reason && each.code === code,
  );
  const selection = group && { ...group.target, reasons: [reason], codes: [code] };
  const flags = selection ? selected(selection) : [];
  const above = group ? (
    <>
      <a href={hrefOf(stepRoute(group.place, group.home))}>{placeText(group.place)}</a>
      <Namespace of={key} />
    </>
  ) : (
    <a href={hrefOf({ view: "dead" })}>All dead letters</a>
  );

  return (
    <>
      <Heading title={errorText(key)} above={above} />
      {unsorted > 0 && (
        <Notice tone="plain">Still sorting {counted(unsorted, "dead letter")}, the newest.</Notice>
      )}
      {reading.value ? (
        <div class="beside panel-first">
          <aside class="card stack" aria-labelledby="replay-title">
            <h2 id="replay-title">Replay them all</h2>
            <p class="dim">
              Mend the cause first. Each goes back to the step that failed it, with fresh retries.
              To change one's data, open it.
            </p>
            <Replay
              command={selection}
              flags={flags}
              to={group ? stepText(group.place) : displayName(key)}
            />
          </aside>
          {group ? (
            <section class="card stack">
              <h2>{counted(group.count, "dead letter")}, the newest first</h2>
              <Letters groupKey={key} before={before} count={group.count} />
              <Command words={["dead", "list", ...flags]} />
            </section>
          ) : (
            <Empty title={unsorted > 0 ? "None so far" : "None is left"}>
              <p>No dead letter of this step has this error.</p>
            </Empty>
          )}
        </div>
      ) : (
        <Awaited reading={reading} />
      )}
    </>
  );
}

function Letters({ groupKey: key, before, count }: GroupProps & { count: number }): VNode {
  // New letters change only the first page.
  const version = before === undefined ? `${count} in all` : `before ${before}`;
  const reading = useRead((client) => client.letterPage({ ...key, before }), version);
  if (reading.value === undefined) return <Awaited reading={reading} />;

  const { rows, offset, total, newer, older } = reading.value;
  const turnTo = (id: number | undefined): void =>
    location.assign(hrefOf({ view: "group", key, before: id }));
  return (
    <>
      <Table label="Dead letters" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />
      <Pager
        of="dead letters"
        offset={offset}
        shown={rows.length}
        total={total}
        onPrevious={() => turnTo(newer)}
        onNext={() => turnTo(older)}
      />
    </>
  );
}
