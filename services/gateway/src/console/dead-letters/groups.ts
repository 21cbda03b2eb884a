import {
  type Caller,
  type LetterGroup,
  type LetterGroups,
  type LetterPage,
  type LetterPageRequest,
  type LetterRow,
  mayUseNamespace,
} from "@millrace/api";
import {
  type Catalog,
  flowOf,
  hasRouter,
  isSource,
  keyOf,
  type ResourceName,
  sameName,
  stagesCalled,
  stagesOf,
} from "@millrace/model";
import { eventOfLetter, type Store, type StoredLetter } from "@millrace/store";
import { deadLetterFilterOf } from "../../dead-letters/filter.ts";
import { presentLetter } from "../../dead-letters/present.ts";
import { countsWithin, NO_PROGRESS, selectLetters, totalOf } from "../../dead-letters/select.ts";
import { homeOf } from "../resource-stats.ts";
import type { DeadLetterIndex } from "./dead-letter-index.ts";
import type { FailureGroup } from "./failure-group.ts";

const PAGE_SIZE = 25;

export async function groupsOf(
  store: Store,
  index: DeadLetterIndex,
  caller: Caller,
): Promise<LetterGroups> {
  const total = totalOf(await countsWithin(store, { namespaces: caller.namespaces }));
  const newestFirst = (await index.failureGroups())
    .filter(({ key }) => mayUseNamespace(caller, key.namespace))
    .sort((a, b) => Number(b.sample.id) - Number(a.sample.id));
  const byKey = new Map<string, LetterGroup>();
  for (const failureGroup of newestFirst) {
    const { reason, code, cause } = failureGroup.key;
    const key = JSON.stringify([keyOf(failureGroup.key), reason, code, cause]);
    const group = byKey.get(key) ?? emptyGroup(store.resources, failureGroup);
    const takenBySink =
      group.takenBySink + (failureGroup.sample.takenBySink ? failureGroup.size : 0);
    const state = failureGroup.sample.undo;
    const undo = state
      ? { ...group.undo, [state]: (group.undo[state] ?? 0) + failureGroup.size }
      : group.undo;
    byKey.set(key, { ...group, count: group.count + failureGroup.size, takenBySink, undo });
  }
  const groups = [...byKey.values()];
  const sorted = groups.reduce((sum, { count }) => sum + count, 0);
  return { groups, unsorted: Math.max(total - sorted, 0) };
}

function emptyGroup(catalog: Catalog, { key, sample }: FailureGroup): LetterGroup {
  const { id, namespace, kind, subscription, flow, step, destination, time, response } = sample;
  const name = { kind, namespace, name: subscription };
  return {
    key,
    place: { namespace, kind, subscription, flow, step },
    home: homeOf(catalog, name),
    target: targetOf(catalog, name),
    count: 0,
    takenBySink: 0,
    undo: {},
    isFormer: isFormer(catalog, name),
    latestId: id,
    destination,
    time,
    response,
    call: sample.call,
  };
}

function isFormer(catalog: Catalog, name: ResourceName): boolean {
  const subscription = catalog.get(name);
  if (subscription === undefined) return true;
  const owner = flowOf(subscription);
  const flow = owner && catalog.get(owner);
  return flow !== undefined && !stagesOf(flow).some((stage) => stage.subscription === name.name);
}

/** A flow and a step, unless that would take in another Subscription's letters too. */
function targetOf(catalog: Catalog, name: ResourceName): LetterGroup["target"] {
  // A Broker's name alone stands for its Triggers too.
  if (hasRouter(name)) return { ...name, unroutable: true };
  if (name.kind === "Trigger") return name;
  const subscription = catalog.get(name);
  const owner = subscription && flowOf(subscription);
  const flow = owner && catalog.get(owner);
  const step = subscription?.part?.label;
  if (owner === undefined || flow === undefined || step === undefined) return name;
  if (isSource(flow)) return owner;
  const [only, ...others] = stagesCalled(step, flow, catalog);
  return only?.subscription === name.name && others.length === 0 ? { ...owner, step } : name;
}

export async function pageOf(
  store: Store,
  index: DeadLetterIndex,
  { reason, code, cause, before = Number.POSITIVE_INFINITY, ...name }: LetterPageRequest,
): Promise<LetterPage> {
  const all = (await index.failureGroups())
    .filter(({ key }) => sameName(key, name) && key.reason === reason && key.code === code)
    .filter(({ key }) => cause === undefined || key.cause === cause)
    .flatMap(({ ids }) => ids)
    .sort((a, b) => b - a);
  // If every letter from this page on has gone, the first page is shown in its place.
  const offset = Math.max(
    all.findIndex((id) => id < before),
    0,
  );
  const ids = all.slice(offset, offset + PAGE_SIZE);

  const filter = deadLetterFilterOf(
    store.resources,
    { ids: ids.map(String) },
    await countsWithin(store, name),
  );
  const rows: LetterRow[] = [];
  for await (const page of selectLetters(store, filter, NO_PROGRESS)) rows.push(...page.map(rowOf));
  return {
    rows: rows.sort((a, b) => Number(b.id) - Number(a.id)),
    offset,
    total: all.length,
    newer: all[offset - PAGE_SIZE - 1],
    older: offset + PAGE_SIZE < all.length ? ids.at(-1) : undefined,
  };
}

function rowOf(letter: StoredLetter): LetterRow {
  const { id, time, response, call, undo, takenBySink } = presentLetter(letter);
  const { attributes } = eventOfLetter(letter.message);
  return {
    id,
    time,
    response,
    call,
    undo,
    takenBySink,
    eventId: String(attributes.get("id")),
    type: String(attributes.get("type")),
    subject: attributes.get("subject")?.toString(),
  };
}
