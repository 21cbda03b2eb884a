import {
  eventOfLetter,
  readFailureInfo,
  runOfLetter,
  wakeReasonOf,
} from "../../../packages/store/src/index.ts";
import { Runs } from "../../../packages/store/src/publish/runs.ts";
import { DELAY_MS, TIMEOUT_MS } from "./flow.ts";
import { OVERRULED, type Run } from "./run.ts";
import type { Stored } from "./streams.ts";

const STEPS = ["reserve", "checks", "pause", "approval", "charge", "ship"];

const lettersOf = ({ streams }: Run) =>
  streams.all("dead").map((letter) => ({ ...letter, ...readFailureInfo(letter.headers) }));
const isUndo = ({ name }) => name.startsWith("undo/");
const reachedAtMs = (run: Run, step: string) => run.messagesAt(step)[0]?.storedAtMs ?? Infinity;
const timeoutsOf = (run: Run) => lettersOf(run).filter(({ code }) => code === 408);
const approvalIn = (message: Stored) =>
  JSON.parse(Buffer.from(eventOfLetter(message).data!).toString()).approval;
const wasHurried = ({ scenario }: Run) => scenario.hurriesAfterMs !== undefined;
const wasReplayed = (run: Run, step: string) =>
  run
    .messagesAt(step)
    .some(({ headers }) => headers.some(([, value]) => value.startsWith("replay.")));

/** Whether a call is undone, or is in a letter from which an operator can have it undone. */
function isSeenTo(run: Run, { name, key }) {
  const runs = new Runs(run.flow.catalog);
  const isInLetter = (letter) =>
    letter.undo !== "undone" &&
    !letter.isGone &&
    runs
      .progressOf(runOfLetter(letter.headers)!, letter)
      ?.undoable?.some((each) => each.key === key);
  return run.shop.hasDone(`undo/${name}`) || lettersOf(run).some(isInLetter);
}

/** Whether a call that has an undo has taken effect, and nothing will ever undo it. */
export const isLeftStanding = (run: Run, call) =>
  call.tookEffect && !isUndo(call) && !isSeenTo(run, call);

/** Each is true of a run that has ended, unless the promise is broken. */
const INVARIANTS: Record<string, (run: Run) => boolean> = {
  "no run is lost": (run) => run.shop.hasDone("done") || run.streams.held("dead").length > 0,

  "a repeated call has its first key": ({ shop: { calls } }) =>
    calls.every(({ name, key }) => calls.find((first) => first.name === name)!.key === key),

  "a wait ends in one way"(run) {
    const ways = run.messagesAt("charge").filter(({ subject }) => !subject.includes(".replay."));
    const outcomes = [
      ...ways.map((each) => approvalIn(each)?.when),
      ...timeoutsOf(run).map(() => "letter"),
    ];
    // The replay of a timeout waits afresh.
    return new Set(outcomes).size <= 1 || wasReplayed(run, "approval");
  },

  "an awaited event that is in time is heard"(run) {
    const isInTime = ({ storedAtMs }) =>
      run
        .messagesAt("approval")
        .every(
          (each) =>
            each.subject.includes(".replay.") ||
            Math.abs(storedAtMs - each.storedAtMs) < TIMEOUT_MS,
        );
    const hasTimedOut =
      timeoutsOf(run).length > 0 ||
      run.messagesAt("charge").some((each) => approvalIn(each) === null);
    return wasHurried(run) || !hasTimedOut || !run.messagesAt("listener").some(isInTime);
  },

  "no wait ends early": (run) =>
    reachedAtMs(run, "approval") >= reachedAtMs(run, "pause") + DELAY_MS &&
    timeoutsOf(run).every(
      ({ storedAtMs }) =>
        wasHurried(run) || storedAtMs >= reachedAtMs(run, "approval") + TIMEOUT_MS,
    ),

  /** It would go on again at its timeout, when services have long forgotten its keys. */
  "one crash leaves no copy of a released run waiting"(run) {
    const isLeft = ({ headers, storedAtMs }) =>
      wakeReasonOf(headers) === "due" && storedAtMs > reachedAtMs(run, "charge") + TIMEOUT_MS / 2;
    return Boolean(run.scenario.faultRate) || !run.messagesAt("approval").some(isLeft);
  },

  "no run is both undone and carried on"(run) {
    const undone = lettersOf(run).filter(({ undo }) => undo === "undone");
    const wentOnFrom = (step) =>
      STEPS[STEPS.indexOf(step) + 1] && reachedAtMs(run, STEPS[STEPS.indexOf(step) + 1]) < Infinity;
    const hasUndone = undone.length > 0 || run.shop.calls.some(isUndo);
    return (
      !(hasUndone && run.shop.hasDone("done")) &&
      !undone.some(({ origin }) => wentOnFrom(origin.step))
    );
  },

  "a run that is undone says so": (run) =>
    !run.shop.calls.some(isUndo) ||
    lettersOf(run).some(({ undo, isGone }) => undo === "undone" && !isGone),

  /** A call that a delivery makes beside the undo is known to nobody if that delivery then crashes. */
  "an undo leaves out no finished call": (run) =>
    !run.shop.calls.some(isUndo) ||
    run.shop.calls
      .filter((call) => call.status === 200 && run.completed.has(call.task))
      .every((call) => isUndo(call) || call.name === "ship" || isSeenTo(run, call)),

  /** `ship` has no undo, so it fails this if it took effect at all. */
  "nothing is undone by itself while an outcome is unknown": (run) =>
    lettersOf(run)
      .filter(({ undo, past }) => undo === "undone" && !past.has(OVERRULED))
      .flatMap(({ past }) => run.shop.calls.filter((call) => past.has(call)))
      .every((call) => !isLeftStanding(run, call)),

  "a step calls nobody for a replay or a copy that comes after its undo": (run) =>
    lettersOf(run)
      .filter(({ undo }) => undo === "undone")
      .flatMap((letter) =>
        run
          .messagesAt(letter.origin.step!)
          .filter(({ storedAtMs }) => storedAtMs > letter.storedAtMs),
      )
      .flatMap(({ deliveries }) => run.shop.calls.filter(({ task }) => deliveries.includes(task)))
      .every(isUndo),
};

export const brokenBy = (run: Run) =>
  Object.keys(INVARIANTS).filter((name) => !INVARIANTS[name](run));
