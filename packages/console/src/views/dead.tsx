import type { LetterGroup } from "@millrace/api";
import {
  displayName,
  flowOfChildName,
  type ResourceName,
  responseText,
  sameName,
} from "@millrace/model";
import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { usePoll } from "../gateway/polling.ts";
import { hrefOf } from "../navigation/hash-route.ts";
import { Ago, Command, Empty, Heading, Loading, Notice, Pill } from "../parts/basics.tsx";
import { NameLink, Namespace, ResourceHead } from "../parts/names.tsx";
import { useFilter, usePages } from "../parts/paging.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { UndoPills } from "../parts/undo.tsx";
import { named } from "../text/commands.ts";
import { counted, errorText, formatCount, placeText } from "../text/wording.ts";

const hrefOfGroup = ({ key }: LetterGroup): string => hrefOf({ view: "group", key });

const COLUMNS: readonly Column<LetterGroup>[] = [
  {
    head: "Failed at",
    style: "main",
    cell: (group) => (
      <>
        <a class="name" href={hrefOfGroup(group)}>
          {placeText(group.place)}
        </a>
        <Namespace of={group.place} />{" "}
        {group.isFormer && <Pill state={{ tone: "plain", label: "Former" }} />}
        <span class="dim second">
          {group.count === 1 && group.call && `${group.call} · `}
          {shorten(group.destination, 200)}
        </span>
      </>
    ),
  },
  {
    head: "Error",
    style: "wide",
    cell: ({ key, count, response, takenBySink, undo }) => (
      <>
        <strong>{errorText(key)}</strong>
        <UndoPills counts={undo} total={count} />{" "}
        {key.cause === undefined ? (
          <span class="dim">with other responses, too varied to group</span>
        ) : (
          <code class="dim">{responseText(count === 1 ? shorten(response, 320) : key.cause)}</code>
        )}
        {takenBySink > 0 && (
          <span class="warn second">{formatCount(takenBySink)} taken by the sink</span>
        )}
      </>
    ),
  },
  {
    head: "Letters",
    style: "number",
    cell: ({ count }) => <b class="bad">{formatCount(count)}</b>,
  },
  { head: "Latest", style: "number", cell: ({ time }) => <Ago time={time} /> },
];

/** `of` is a flow, Channel or Broker, or one step. */
export function DeadView({ of }: { of: ResourceName | undefined }): VNode {
  const reading = usePoll((client) => client.letterGroups());
  const { groups: all = [], unsorted = 0 } = reading.value ?? {};
  const groups = all.filter(({ key, home }) => !of || sameName(of, home) || isAt(of, key));
  const [matches, filter, typed] = useFilter(
    groups,
    ({ place, key, destination, response }) =>
      [placeText(place), key.namespace, destination, errorText(key), key.cause, response].join(" "),
    "Filter by step or error",
  );
  const [page, pager] = usePages(matches, 25, "groups", typed);
  const total = groups.reduce((sum, { count }) => sum + count, 0);

  return (
    <>
      <Head of={of} groups={groups} />
      {unsorted > 0 && (
        <Notice tone="plain">Still sorting {counted(unsorted, "dead letter")}, the newest.</Notice>
      )}
      {reading.value === undefined && <Loading reading={reading} />}
      {reading.value && groups.length === 0 && unsorted === 0 && (
        <Empty title="No dead letters">
          <p>An event that a step gives up on is kept here, until you replay or purge it.</p>
        </Empty>
      )}
      {groups.length > 0 && (
        <section class="card stack">
          <div class="spread">
            <h2>{counted(total, "dead letter")}, by step and error</h2>
            {filter}
          </div>
          <Table label="Groups" columns={COLUMNS} rows={page} keyOf={hrefOfGroup} />
          {page.length === 0 && <p class="dim">Nothing matches.</p>}
          {page.some(({ key, count }) => count > 1 && key.cause?.includes("#")) && (
            <p class="dim">In an error, # stands for any id or number.</p>
          )}
          {pager}
          <Command words={["dead", "list", ...(of ? named(of) : ["-A"])]} />
        </section>
      )}
    </>
  );
}

/** The Trigger that listens for a `waitFor` has the step's name, and counts as part of it. */
function isAt(step: ResourceName, failedAt: ResourceName): boolean {
  const isOfFlow = step.kind === "Subscription" && flowOfChildName(step) !== undefined;
  return sameName(isOfFlow ? { ...step, kind: failedAt.kind } : step, failedAt);
}

function Head({ of, groups }: { of?: ResourceName; groups: readonly LetterGroup[] }): VNode {
  if (of === undefined) return <Heading title="Dead letters" />;
  const flow = flowOfChildName(of);
  if (flow === undefined) return <ResourceHead of={of} view="dead" />;
  const place = groups[0]?.place;
  return (
    <Heading
      title={`Dead letters of ${place?.step === undefined ? displayName(of) : `step ${place.step}`}`}
      above={<NameLink of={flow} />}
    />
  );
}
