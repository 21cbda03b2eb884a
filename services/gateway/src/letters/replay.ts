import {
  allStagesOf,
  type Catalog,
  channelOf,
  displayName,
  flowOf,
  flowOfChildName,
  isRetiring,
  type Resource,
  type ResourceName,
  STEP_ANNOTATION,
} from "@millrace/model";
import { causeOf, readLetter, reviveLetter, type ShelvedLetter, type Store } from "@millrace/store";

type Subscription = Resource<"Subscription">;

/** For each letter, why it was left as it is, or undefined if it was dealt with. */
export type Outcomes = (string | undefined)[];

const INCOMPLETE = "the original headers were too large to store; send the event again";

export async function replayPage(
  store: Store,
  letters: readonly ShelvedLetter[],
  dryRun: boolean,
): Promise<Outcomes> {
  const groups = new Map<string, [ResourceName<"Subscription">, ShelvedLetter[]]>();
  for (const letter of letters) {
    const { subscription } = letter;
    const key = `${subscription.namespace}/${subscription.name}`;
    const group = groups.get(key) ?? [subscription, []];
    group[1].push(letter);
    groups.set(key, group);
  }
  const outcomes = [...groups.values()].map(([name, own]) => replayTo(store, name, own, dryRun));
  return (await Promise.all(outcomes)).flat();
}

/**
 * A stream acknowledges what no consumer wants, and discards it. So a letter is removed only if
 * its Subscription's consumer was there both before and after the publish.
 */
async function replayTo(
  store: Store,
  name: ResourceName<"Subscription">,
  letters: readonly ShelvedLetter[],
  dryRun: boolean,
): Promise<Outcomes> {
  const { resources, consumers, layout, shelves } = store;
  const absent = letters.map(() => absence(name));
  const subscription = resources.get(name);
  const channel = subscription && resources.get(channelOf(subscription));
  if (subscription === undefined || channel === undefined) return absent;

  const { uid } = subscription.metadata;
  const isThere = async (): Promise<boolean> => {
    const [consumer] = await Promise.all([
      consumers.get(channel.metadata.uid, uid),
      resources.sync(),
    ]);
    const now = resources.get(name);
    return consumer !== undefined && now?.metadata.uid === uid && !isRetiring(now);
  };
  const revive = async (letter: ShelvedLetter): Promise<string | undefined> => {
    const message = reviveLetter(letter.message);
    if (message === undefined) return INCOMPLETE;
    const mismatch = otherStep(resources, subscription, letter);
    if (mismatch || dryRun) return mismatch;
    // The id makes an interrupted replay safe to repeat.
    const subject = layout.replay(channel.metadata.uid, uid);
    const result = await store.publish(subject, message, `replay.${letter.id}.${uid}`);
    return result.kind === "stored"
      ? undefined
      : `${displayName(name)} cannot take them: ${causeOf(result)}`;
  };

  if (!(await isThere())) return absent;
  const outcomes = await Promise.all(letters.map(revive));
  if (dryRun) return outcomes;
  if (!(await isThere())) return absent;

  const stored = letters.filter((_letter, index) => outcomes[index] === undefined);
  await Promise.all(stored.map((letter) => shelves.remove(letter)));
  return outcomes;
}

function absence(name: ResourceName): string {
  const flow = flowOfChildName(name);
  return flow
    ? `the step of ${displayName(flow)} that failed them is not there; apply it again`
    : `${displayName(name)} is not there to take them; apply it again`;
}

/** A child's name is only a position. In a flow that was made anew, another step may have it. */
function otherStep(
  catalog: Catalog,
  subscription: Subscription,
  letter: ShelvedLetter,
): string | undefined {
  const name = flowOf(subscription);
  const flow = name && catalog.get(name);
  const { origin, event } = readLetter(letter.message);
  const { uid, namespace, annotations } = subscription.metadata;
  if (name === undefined || flow === undefined || origin.uid === uid) return undefined;

  const failedAt = event.attributes.get("knativeerrordest");
  const calling = allStagesOf(flow, catalog)
    .flatMap(
      (stage) => catalog.get({ kind: "Subscription", namespace, name: stage.subscription }) ?? [],
    )
    .filter(
      (each) => catalog.recordOf(each)?.status.physicalSubscription?.subscriberUri === failedAt,
    );
  const hasMoved = calling.length > 0 && !calling.some((each) => each.metadata.uid === uid);
  if (!hasMoved && origin.step === annotations?.[STEP_ANNOTATION]) return undefined;
  return (
    `${displayName(name)} was made anew with another step in the place of step ${origin.step}; ` +
    "apply it as it was, or send the events again"
  );
}
