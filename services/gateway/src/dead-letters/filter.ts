import { ApiError, type LetterSelection } from "@millrace/api";
import { where } from "@millrace/events";
import { type Catalog, hasRouter, isFlow, stagesCalled, stepAnnotationOf } from "@millrace/model";
import {
  eventOfLetter,
  type LetterCount,
  type Origin,
  readFailureInfo,
  responseOfLetter,
  type StoredLetter,
  withoutProgress,
} from "@millrace/store";
import { mustPickStages } from "../resources/read/steps.ts";
import { causeOfResponse } from "./cause.ts";

/** The characters of a step's name or index. */
const LABEL = /^[a-z0-9-]*$/;

/** A selection, compiled into a test for dead letters. */
export interface DeadLetterFilter {
  /** Whose letters can pass. */
  readonly counts: readonly LetterCount[];
  readonly ids?: ReadonlySet<number>;
  readonly limit?: number;
  readonly needsData: boolean;
  readonly passes: (letter: StoredLetter) => boolean;
}

interface StepFilter {
  readonly counts: readonly LetterCount[];
  readonly passes: (letter: StoredLetter, origin: Origin) => boolean;
}

/** `counts` are those of the selection's scope. */
export function deadLetterFilterOf(
  catalog: Catalog,
  selection: LetterSelection,
  counts: readonly LetterCount[],
): DeadLetterFilter {
  const { reasons, codes, since, limit, where: tests = [] } = selection;
  const { unroutable, lastId = Number.POSITIVE_INFINITY } = selection;
  const ids = selection.ids && new Set(selection.ids.map(Number));
  const step = stepFilter(catalog, selection, counts);
  const earliest = since === undefined ? undefined : Date.parse(since);
  const ofEvent = where(tests);
  const passesByEvent = ({ message }: StoredLetter): boolean =>
    !ofEvent.rulesOut(withoutProgress(message)) && ofEvent.matches(eventOfLetter(message));

  // A cause that the console shows must select its group, even if a second pass would change it.
  const causes = selection.causes?.flatMap((text) => [text, causeOfResponse(text)]);
  const passesByCause = ({ message }: StoredLetter): boolean =>
    causes?.includes(causeOfResponse(responseOfLetter(message.headers))) ?? true;

  const passesByFailureInfo = (letter: StoredLetter): boolean => {
    if (!reasons && !codes && !since && !step) return true;
    const { reason, code, time, origin } = readFailureInfo(letter.message.headers);
    return (
      (reasons?.includes(reason) ?? true) &&
      (codes?.includes(code) ?? true) &&
      (earliest === undefined || Date.parse(time) >= earliest) &&
      (step?.passes(letter, origin) ?? true)
    );
  };
  return {
    counts: (step?.counts ?? counts).filter(
      ({ subscription }) => !unroutable || hasRouter(subscription),
    ),
    ids,
    limit,
    needsData: tests.length > 0,
    passes: (letter) =>
      letter.id <= lastId &&
      (ids?.has(letter.id) ?? true) &&
      passesByFailureInfo(letter) &&
      passesByCause(letter) &&
      (tests.length === 0 || passesByEvent(letter)),
  };
}

/**
 * A dead letter can outlive the Subscription that failed it. While that Subscription exists, the
 * letter is matched by uid. Afterwards it is matched by the step annotation that it recorded.
 */
function stepFilter(
  catalog: Catalog,
  { kind, namespace, name, step }: LetterSelection,
  counts: readonly LetterCount[],
): StepFilter | undefined {
  if (step === undefined) return undefined;
  if (kind === undefined || namespace === undefined || name === undefined) {
    throw new ApiError(400, "--step needs the name of one flow, such as sequence/orders");
  }

  const isOrphan = ({ subscription }: LetterCount): boolean => !catalog.get(subscription);
  const flow = catalog.get({ kind, namespace, name });
  const stages =
    flow && isFlow(flow) && counts.some(isOrphan)
      ? stagesCalled(step, flow, catalog)
      : ((flow && mustPickStages(catalog, flow, step)) ?? []);
  const picked = new Set(stages.map(({ subscription }) => subscription));
  const labels = [step, ...stages.map(({ label }) => label)].filter((label) => LABEL.test(label));
  const annotations = new Set(
    labels.flatMap((label) => [label, stepAnnotationOf({ role: "filter", label })]),
  );
  return {
    counts: counts.filter((each) => picked.has(each.subscription.name) || isOrphan(each)),
    passes: ({ subscription }, { uid, step: annotation = "" }) =>
      uid !== undefined && catalog.get(subscription)?.metadata.uid === uid
        ? picked.has(subscription.name)
        : annotations.has(annotation),
  };
}
