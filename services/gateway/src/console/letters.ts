import type {
  LetterGroup,
  LetterGroups,
  LetterPage,
  LetterPageRequest,
  LetterRow,
} from "@millrace/api";
import {
  type Catalog,
  flowOf,
  keyOf,
  type ResourceName,
  sameName,
  stagesCalled,
  stagesOf,
} from "@millrace/model";
import { eventOfLetter, type ShelvedLetter, type Store } from "@millrace/store";
import { presentLetter } from "../letters/present.ts";
import { countsWithin, selectLetters, totalOf, UNWATCHED } from "../letters/select.ts";
import { sieveOf } from "../letters/sieve.ts";
import type { Folder } from "./letter-folder.ts";
import type { LetterIndex } from "./letter-index.ts";
import { homeOf } from "./vitals.ts";

const PAGE_SIZE = 25;

export async function groupsOf(store: Store, index: LetterIndex): Promise<LetterGroups> {
  const total = totalOf(await countsWithin(store, {}));
  const newestFirst = (await index.folders()).sort(
    (a, b) => Number(b.sample.id) - Number(a.sample.id),
  );
  const byKey = new Map<string, LetterGroup>();
  for (const folder of newestFirst) {
    const { reason, code, cause } = folder.key;
    const key = JSON.stringify([keyOf(folder.key), reason, code, cause]);
    const group = byKey.get(key) ?? emptyGroup(store.resources, folder);
    const takenBySink = group.takenBySink + (folder.sample.takenBySink ? folder.size : 0);
    byKey.set(key, { ...group, count: group.count + folder.size, takenBySink });
  }
  const groups = [...byKey.values()];
  const sorted = groups.reduce((sum, { count }) => sum + count, 0);
  return { groups, unsorted: Math.max(total - sorted, 0) };
}

function emptyGroup(catalog: Catalog, { key, sample }: Folder): LetterGroup {
  const { id, namespace, kind, subscription, flow, step, destination, time, response } = sample;
  const name = { kind, namespace, name: subscription };
  return {
    key,
    place: { namespace, kind, subscription, flow, step },
    home: homeOf(catalog, name),
    target: targetOf(catalog, name),
    count: 0,
    takenBySink: 0,
    isFormer: isFormer(catalog, name),
    latestId: id,
    destination,
    time,
    response,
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
  if (name.kind === "Broker") return { ...name, unroutable: true };
  const subscription = catalog.get(name);
  const owner = subscription && flowOf(subscription);
  const flow = owner && catalog.get(owner);
  const step = subscription?.part?.label;
  if (owner === undefined || flow === undefined || step === undefined) return name;
  if (flow.kind === "PingSource") return owner;
  const [only, ...others] = stagesCalled(step, flow, catalog);
  return only?.subscription === name.name && others.length === 0 ? { ...owner, step } : name;
}

export async function pageOf(
  store: Store,
  index: LetterIndex,
  { reason, code, cause, before = Number.POSITIVE_INFINITY, ...name }: LetterPageRequest,
): Promise<LetterPage> {
  const all = (await index.folders())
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

  const sieve = sieveOf(store.resources, { ids: ids.map(String) }, await countsWithin(store, name));
  const rows: LetterRow[] = [];
  for await (const page of selectLetters(store, sieve, UNWATCHED)) rows.push(...page.map(rowOf));
  return {
    rows: rows.sort((a, b) => Number(b.id) - Number(a.id)),
    offset,
    total: all.length,
    newer: all[offset - PAGE_SIZE - 1],
    older: offset + PAGE_SIZE < all.length ? ids.at(-1) : undefined,
  };
}

function rowOf(letter: ShelvedLetter): LetterRow {
  const { id, time, response, takenBySink } = presentLetter(letter);
  const { attributes } = eventOfLetter(letter.message);
  return {
    id,
    time,
    response,
    takenBySink,
    eventId: String(attributes.get("id")),
    type: String(attributes.get("type")),
    subject: attributes.get("subject")?.toString(),
  };
}
