import {
  ApiError,
  type AttemptReport,
  type Caller,
  type DeliveryReport,
  type RunSummary,
  type Timeline,
} from "@millrace/api";
import { toJson } from "@millrace/events";
import { describeAwaited, hasRouter, MIB, responseText, whyHistoryIsOff } from "@millrace/model";
import {
  type HistoryRecord,
  mapConcurrently,
  readFailureInfo,
  runAt,
  type Store,
  type StoredLetter,
  startOf,
} from "@millrace/store";
import { deadLetterFilterOf } from "../../dead-letters/filter.ts";
import { countsWithin, NO_PROGRESS, selectLetters } from "../../dead-letters/select.ts";
import { scheduleReportOf, schedulingStepOf } from "../../queries/scheduled.ts";
import { retryReportOf } from "../../queries/waiting.ts";
import { placeOf, targetOf } from "../../resources/read/readers.ts";
import { allStreams, Views } from "../views.ts";
import {
  type Delivery,
  hasRecordOfLetter,
  keyOfPosition,
  letterOf,
  positionOf,
  type Trace,
} from "./delivery.ts";
import { findScheduled } from "./scheduled.ts";
import { eventIn, inputOf, summaryOf } from "./summary.ts";
import { type Lead, Tracer } from "./tracer.ts";

const DELIVERIES_MAX = 1_000;
/** Once a timeline has this much of its events' text, later deliveries come without theirs. */
const EVENTS_BYTES_MAX = 8 * MIB;
/** Only this many of a delivery's last attempts come with their responses. */
const RESPONSES_MAX = 100;

/** A run that crosses namespaces is told as if it had only its part in those of the caller. */
export async function timelineOf(store: Store, run: string, caller: Caller): Promise<Timeline> {
  await store.sync();
  const views = new Views(store, caller.namespaces);
  const logStartMs = await store.historyReader.keptSinceMs();
  const lookUp = async (lead: Lead): Promise<{ trace: Trace; summary: RunSummary } | undefined> => {
    const [trace] = await new Tracer(views).trace([lead]);
    const summary = trace && (await summaryOf(views, trace, logStartMs));
    return trace && summary && { trace, summary };
  };
  const found =
    (await lookUp({ run })) ?? (await lookUp({ run, event: await findScheduled(store, run) }));
  if (found === undefined) throw await noSuchRun(views, run);
  const { trace, summary } = found;

  const deliveries: DeliveryReport[] = [];
  let eventBytes = 0;
  for (const delivery of trace.deliveries.slice(0, DELIVERIES_MAX)) {
    const reader = (await views.of(delivery.reader.stream))?.readers.get(delivery.reader.uid);
    // In a branch with no filter, this only hands the event on, and the user never wrote it.
    if (reader?.isRelay && delivery.state === "delivered") continue;
    const input = eventBytes < EVENTS_BYTES_MAX ? await inputOf(store, run, delivery) : undefined;
    const eventJson = input && toJson(eventIn(store, input));
    eventBytes += eventJson?.length ?? 0;
    deliveries.push({
      ...(await reportOf(store, trace, delivery)),
      eventJson,
      isPaused: reader?.isPaused ?? false,
      target: reader && targetOf(reader),
    });
  }
  const omitted = Math.max(0, trace.deliveries.length - DELIVERIES_MAX);
  return { ...summary, now: new Date().toISOString(), deliveries, omitted };
}

async function reportOf(
  store: Store,
  trace: Trace,
  delivery: Delivery,
): Promise<Omit<DeliveryReport, "isPaused">> {
  const { reader, records, state, retry } = delivery;
  // Routing an event is no call, so a router's success shows as the Triggers that matched.
  const routing = hasRouter(reader) ? records.filter(({ outcome }) => outcome === "delivered") : [];
  const woken = records.findLast(({ outcome }) => outcome === "woken");
  return {
    ...placeOf(reader, reader.step),
    via: viaOf(trace, delivery),
    stored: new Date(delivery.storedAtMs).toISOString(),
    state,
    retry: retry && retryReportOf(retry),
    schedule: scheduleOf(store, delivery),
    released: woken && state !== "scheduled" ? new Date(woken.timeMs).toISOString() : undefined,
    attempts: await attemptsIn(
      store,
      records.filter((record) => !routing.includes(record)),
    ),
    matched: routing.length > 0 ? matchedBy(trace, delivery, routing) : undefined,
    deadLetter: await deadLetterOf(store, trace, delivery),
  };
}

function scheduleOf(
  store: Store,
  { reader, records, scheduled }: Delivery,
): DeliveryReport["schedule"] {
  const step = schedulingStepOf(store, { channelUid: reader.stream, uid: reader.uid });
  if (step && scheduled) return scheduleReportOf(step, scheduled);
  const dueMs = records.findLast(({ outcome }) => outcome === "scheduled")?.particulars?.dueMs;
  const awaits = step?.wait?.kind === "waitFor" ? describeAwaited(step.wait) : undefined;
  return dueMs === undefined ? undefined : { due: new Date(dueMs).toISOString(), awaits };
}

/** A Trigger that was past its `maxBacklog` got no copy, and has its delivery at the router's event. */
function matchedBy(trace: Trace, router: Delivery, routing: readonly HistoryRecord[]): string[] {
  const copied = routing.flatMap(({ outputs }) => outputs.flatMap(({ trigger }) => trigger ?? []));
  const event = keyOfPosition(positionOf(router));
  const overflowed = trace.deliveries
    .filter((each) => each !== router && keyOfPosition(positionOf(each)) === event)
    .map(({ reader }) => reader.name);
  return [...new Set([...copied, ...overflowed])];
}

function viaOf({ run }: Trace, delivery: Delivery): DeliveryReport["via"] {
  if (delivery.records.some(({ outcome }) => outcome === "replayed")) return "replay";
  if (delivery.records.some(({ outcome }) => outcome === "resent")) return "resend";
  if (delivery.records.some(({ outcome }) => outcome === "undoing")) return "undo";
  const { reader, sequence, firstSequence = sequence } = delivery;
  return runAt({ stream: reader.stream, sequence: firstSequence }) === run
    ? "accepted"
    : "passedOn";
}

async function attemptsIn(
  store: Store,
  records: readonly HistoryRecord[],
): Promise<AttemptReport[]> {
  const responses = new Map<HistoryRecord, string | undefined>();
  await mapConcurrently(records.slice(-RESPONSES_MAX), async (record) => {
    const sequence = record.particulars?.response;
    if (sequence) responses.set(record, await store.historyReader.responseAt(sequence, record.run));
  });
  return records.flatMap((record) => {
    const { number, timeMs, durationMs, code, particulars } = record;
    const outcome = attemptOutcomeOf(record, records);
    if (outcome === undefined) return [];
    const response = responses.get(record) ?? particulars?.note;
    return {
      number,
      time: new Date(timeMs).toISOString(),
      durationMs,
      code: code || undefined,
      outcome,
      call: particulars?.call,
      deadLetter: particulars?.call === undefined ? undefined : particulars.letter?.toString(),
      reason: particulars?.reason,
      response: response && responseText(response),
    };
  });
}

/** Undefined for a record that is no attempt, or that only sums up what other records tell. */
function attemptOutcomeOf(
  { outcome, number, particulars }: HistoryRecord,
  all: readonly HistoryRecord[],
): AttemptReport["outcome"] | undefined {
  switch (outcome) {
    case "delivered":
    case "skipped":
      return number > 0 ? outcome : undefined;
    case "dead": {
      const isTold = all.some((each) => each.outcome === "failed" && each.particulars?.call);
      const isOwn = particulars?.call !== undefined || particulars?.reason === "cancelled";
      return number === 0 && isTold && !isOwn ? undefined : outcome;
    }
    case "stopped":
    case "retried":
    case "failed":
      return outcome;
    default:
      return undefined;
  }
}

async function deadLetterOf(
  store: Store,
  trace: Trace,
  delivery: Delivery,
): Promise<DeliveryReport["deadLetter"]> {
  const letter = letterOf(delivery);
  if (letter === undefined) return undefined;
  const id = String(letter);
  if (hasRecordOfLetter(trace, "replayed", letter)) return { id, state: "replayed" };
  if (hasRecordOfLetter(trace, "undoing", letter)) return { id, state: "undone" };
  const stored = hasRecordOfLetter(trace, "taken", letter)
    ? await takenLetterOf(store, delivery, id)
    : await store.deadLetterStore.get(letter);
  if (stored === undefined) return { id, state: "gone" };
  return { id, state: "stored", undo: readFailureInfo(stored.headers ?? []).undo };
}

async function takenLetterOf(
  store: Store,
  { reader }: Delivery,
  id: string,
): Promise<StoredLetter["message"] | undefined> {
  const selection = {
    kind: reader.kind,
    namespace: reader.namespace,
    name: reader.name,
    ids: [id],
  };
  const filter = deadLetterFilterOf(
    store.resources,
    selection,
    await countsWithin(store, selection),
  );
  for await (const page of selectLetters(store, filter, NO_PROGRESS)) return page[0]?.message;
  return undefined;
}

async function noSuchRun(views: Views, run: string): Promise<ApiError> {
  const start = startOf(run, allStreams(views.store));
  const view = start && (await views.of(start.stream));
  if (view?.policy.keepMs === 0) {
    const why = whyHistoryIsOff(view.home, views.store.resources);
    return new ApiError(
      404,
      `run ${run} cannot be shown: ${why}; millrace find shows events that wait`,
    );
  }
  const why =
    "it may have been erased, or be older than what history keeps (--history, --history-bytes)";
  return new ApiError(404, `there is no run ${run}; ${why}`);
}
