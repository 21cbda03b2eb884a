import type { LetterGroup, LetterGroupKey, LetterRow, LetterUndo, UndoCounts } from "@millrace/api";
import { displayName, responseText, sameName } from "@millrace/model";
import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { useRight } from "../gateway/identity.ts";
import { usePoll, useRead } from "../gateway/polling.ts";
import { hrefOf, stepRoute } from "../navigation/hash-route.ts";
import { Ago, Command, Empty, Heading, Loading, Notice, Pill } from "../parts/basics.tsx";
import { Namespace } from "../parts/names.tsx";
import { Pager } from "../parts/paging.tsx";
import { Replay } from "../parts/replay.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Undo, UndoPill } from "../parts/undo.tsx";
import { selected } from "../text/commands.ts";
import {
  counted,
  errorText,
  formatCount,
  isSetAside,
  placeText,
  stepText,
} from "../text/wording.ts";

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
    cell: ({ response, call, undo, takenBySink }) => (
      <>
        {call && <strong>{call}: </strong>}
        <code>{shorten(responseText(response), 120)}</code> <UndoPill undo={undo} />{" "}
        {takenBySink && <Pill state={{ tone: "warn", label: "Taken by the sink" }} />}
      </>
    ),
  },
  { head: "Failed", style: "number", cell: ({ time }) => <Ago time={time} /> },
];

/** For letters that have a message of Millrace's own, and no response. */
const CAUSE_COLUMNS = COLUMNS.map((column) =>
  column.head === "Response" ? { ...column, head: "Cause" } : column,
);

interface GroupProps {
  readonly groupKey: LetterGroupKey;
  readonly before: number | undefined;
}

export function GroupView({ groupKey: key, before }: GroupProps): VNode {
  const { reason, code, cause } = key;
  const reading = usePoll((client) => client.letterGroups());
  const mayOperate = useRight("operate");
  const { groups = [], unsorted = 0 } = reading.value ?? {};
  const ofStep = groups.filter((each) => sameName(each.key, key));
  const ofError = ofStep.filter((each) => each.key.reason === reason && each.key.code === code);
  const group = merged(ofError.filter((each) => cause === undefined || each.key.cause === cause));
  const allOfError = merged(ofError)?.count ?? 0;
  const elsewhere = (merged(ofStep)?.count ?? 0) - (group?.count ?? 0);

  const causes = cause === undefined ? undefined : [cause];
  const selection = group && { ...group.target, reasons: [reason], codes: [code], causes };
  const flags = selection ? selected(selection) : [];
  const { possible = 0, unknown = 0, undone = 0 } = group?.undo ?? {};
  const isAllUndone = undone === group?.count;
  // Those that come back are the newest, and so on the first page.
  const toFirstPage = (): void => location.replace(hrefOf({ view: "group", key }));
  const linkToAll = group && allOfError > group.count && (
    <a href={hrefOf({ view: "group", key: { ...key, cause: undefined } })}>
      See all {formatCount(allOfError)} with this error, whatever the response
    </a>
  );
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
      <Heading title={errorText(key)} above={above}>
        {group && (
          <p class="below">
            <Cause cause={cause} />
          </p>
        )}
      </Heading>
      {unsorted > 0 && (
        <Notice tone="plain">Still sorting {counted(unsorted, "dead letter")}, the newest.</Notice>
      )}
      {reading.value ? (
        <div class="beside panel-first">
          {mayOperate && (
            <aside class="card stack" aria-labelledby="replay-title">
              <h2 id="replay-title">{isAllUndone ? "They are undone" : "Replay them all"}</h2>
              <p class="dim">
                {isAllUndone
                  ? "They cannot be replayed. To run one again from its first step, open it."
                  : "Fix the cause first. Each goes back to the step that failed it, with fresh retries. To change one's data, open it."}
                {undone > 0 && !isAllUndone && " Those that are undone stay as they are."}
              </p>
              <Replay
                command={isAllUndone ? undefined : selection}
                flags={flags}
                to={group ? stepText(group.place) : displayName(key)}
                taken={{ count: group?.takenBySink ?? 0, of: group?.count ?? 0 }}
                onDone={toFirstPage}
              />
              {possible + unknown > 0 && <h2>Or undo their runs</h2>}
              <Undo
                command={possible + unknown > 0 ? selection : undefined}
                flags={flags}
                unknown={{ count: unknown, of: group?.count ?? 0 }}
                onDone={toFirstPage}
              />
              {linkToAll}
            </aside>
          )}
          {group ? (
            <section class="card stack">
              <h2>{counted(group.count, "dead letter")}, the newest first</h2>
              <Letters groupKey={key} before={before} group={group} />
              {!mayOperate && linkToAll}
              <Command words={["dead", "list", ...flags]} />
            </section>
          ) : (
            <Empty title={unsorted > 0 ? "None so far" : "None is left"}>
              <p>No dead letter of this step has this error.</p>
              {elsewhere > 0 && (
                <a href={hrefOf({ view: "dead", of: key })}>
                  See its {counted(elsewhere, "dead letter")} with another error
                </a>
              )}
            </Empty>
          )}
        </div>
      ) : (
        <Loading reading={reading} />
      )}
    </>
  );
}

/** Merges groups into one. The first has the latest failure, and supplies all but the counts. */
function merged([latest, ...others]: readonly LetterGroup[]): LetterGroup | undefined {
  if (latest === undefined) return undefined;
  const sum = (field: "count" | "takenBySink"): number =>
    others.reduce((total, each) => total + each[field], latest[field]);
  return {
    ...latest,
    count: sum("count"),
    takenBySink: sum("takenBySink"),
    undo: others.map(({ undo }) => undo).reduce(together, latest.undo),
  };
}

function together(a: UndoCounts, b: UndoCounts): UndoCounts {
  const sum = (undo: LetterUndo): number => (a[undo] ?? 0) + (b[undo] ?? 0);
  return {
    possible: sum("possible"),
    unknown: sum("unknown"),
    undone: sum("undone"),
    failed: sum("failed"),
  };
}

function Cause({ cause }: { cause: string | undefined }): VNode {
  if (cause === undefined) return <>With any response.</>;
  if (cause === "") return <>With an empty response.</>;
  return (
    <>
      <code>{responseText(cause)}</code>
      {cause.includes("#") && ", where # stands for any id or number"}
    </>
  );
}

function Letters({ groupKey: key, before, group }: GroupProps & { group: LetterGroup }): VNode {
  // The count alone would not do: a replay that fails again leaves it as it was.
  const version = [before, group.count, group.latestId, group.takenBySink].join();
  const reading = useRead((client) => client.letterPage({ ...key, before }), version);
  if (reading.value === undefined) return <Loading reading={reading} />;

  const { rows, offset, total, newer, older } = reading.value;
  const turnTo = (id: number | undefined): void =>
    location.assign(hrefOf({ view: "group", key, before: id }));
  return (
    <>
      <Table
        label="Dead letters"
        columns={key.reason === "expression" || isSetAside(key.reason) ? CAUSE_COLUMNS : COLUMNS}
        rows={rows}
        keyOf={({ id }) => id}
      />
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
