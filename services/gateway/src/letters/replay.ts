import { channelOf, displayName, isRetiring, type ResourceName } from "@millrace/model";
import { causeOf, reviveLetter, type ShelvedLetter, type Store } from "@millrace/store";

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
  const subscription = resources.get(name);
  const channel = subscription && resources.get(channelOf(subscription));
  const absent = letters.map(
    () => `${displayName(name)} is not there to take them; apply it again`,
  );
  if (subscription === undefined || channel === undefined || isRetiring(subscription))
    return absent;

  const uids = [channel.metadata.uid, subscription.metadata.uid] as const;
  if (!(await consumers.get(...uids))) return absent;
  const messages = letters.map(({ message }) => reviveLetter(message));
  if (dryRun) return messages.map((message) => (message ? undefined : INCOMPLETE));

  const outcomes = await Promise.all(
    letters.map(async ({ id }, index) => {
      const message = messages[index];
      if (message === undefined) return INCOMPLETE;
      // The id makes an interrupted replay safe to repeat.
      const result = await store.publish(
        layout.replay(...uids),
        message,
        `replay.${id}.${uids[1]}`,
      );
      if (result.kind === "stored") return undefined;
      return `${displayName(name)} cannot take them: ${causeOf(result)}`;
    }),
  );
  if (!(await consumers.get(...uids))) return absent;

  const stored = letters.filter((_letter, index) => outcomes[index] === undefined);
  await Promise.all(stored.map((letter) => shelves.remove(letter)));
  return outcomes;
}
