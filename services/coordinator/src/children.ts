import {
  type Child,
  channelManifest,
  channelNamesOf,
  equalJson,
  type Flow,
  isRetiring,
  type Manifest,
  type OwnerReference,
  revise,
  STEP_ANNOTATION,
  type Stage,
  subscriptionManifest,
} from "@millrace/model";

export interface WriteChild {
  readonly kind: "writeChild";
  readonly child: Child;
  /** The write is a compare-and-set on this. */
  readonly previous: Child | undefined;
}

export interface Births {
  readonly now: string;
  newUid(): string;
}

/**
 * Every edit of a flow rewrites all of its Subscriptions, even those that stay as they are. That
 * makes a stale coordinator's write of an earlier edit fail.
 */
const FLOW_GENERATION = "millrace.dev/flow-generation";

export function findChild<K extends Child["kind"]>(
  children: readonly Child[],
  kind: K,
  name: string,
): (Child & { readonly kind: K }) | undefined {
  return children.find(
    (child): child is Child & { readonly kind: K } =>
      child.kind === kind && child.metadata.name === name,
  );
}

/**
 * Subscriptions come before Channels, so that each Channel opens with all its consumers in place.
 * The entry comes last.
 */
export function childWrites(
  flow: Flow,
  stages: readonly Stage[],
  children: readonly Child[],
  births: Births,
): WriteChild[] {
  const { namespace, generation } = flow.metadata;
  const subscriptions = stages
    .map((stage) => subscriptionManifest(namespace, stage))
    .map((manifest) => annotate(manifest, FLOW_GENERATION, String(generation)));
  const channels = channelNamesOf(stages).map((name) => channelManifest(namespace, name));

  return [...subscriptions, ...channels.reverse()].flatMap((manifest): WriteChild[] => {
    const previous = findChild(children, manifest.kind, manifest.metadata.name);
    if (previous && isRetiring(previous)) return [];
    const child = adopt(flow, manifest, previous, births);
    return equalJson(child, previous) ? [] : [{ kind: "writeChild", child, previous }];
  });
}

function annotate<M extends Manifest>(manifest: M, key: string, value: string): M {
  const annotations = { ...manifest.metadata.annotations, [key]: value };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}

function adopt(flow: Flow, manifest: Manifest, previous: Child | undefined, births: Births): Child {
  const { apiVersion, kind, metadata } = flow;
  const { name, uid } = metadata;
  const owner: OwnerReference = { apiVersion, kind, name, uid, controller: true };
  const child = revise(previous, manifest, { uid: births.newUid(), now: births.now }) as Child;

  // A step's name is part of its policy, so a new name needs a new generation.
  const renamed = previous !== undefined && stepOf(previous) !== stepOf(child);
  const generation = renamed ? previous.metadata.generation + 1 : child.metadata.generation;
  return { ...child, metadata: { ...child.metadata, generation, ownerReferences: [owner] } };
}

function stepOf({ metadata }: Child): string | undefined {
  return metadata.annotations?.[STEP_ANNOTATION];
}
