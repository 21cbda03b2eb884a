import { setTimeout as sleep } from "node:timers/promises";
import { scheduledStreamIdOf, schedulingSteps } from "@millrace/model";
import { vi } from "vitest";
import { createEvent } from "../../../packages/events/src/index.ts";
import {
  isOutage,
  pack,
  readFailureInfo,
  withAcceptedTime,
} from "../../../packages/store/src/index.ts";
import { replayPage } from "../../../services/gateway/src/dead-letters/replay.ts";
import { StepTimer } from "../../../services/subscription/src/timers/step-timer.ts";
import { type Flow, ORDER } from "./flow.ts";
import { runnerFor, storeFor } from "./ports.ts";
import { type Operation, Scheduler, Task } from "./scheduler.ts";
import { Shop } from "./shop.ts";
import { LAYOUT, type Stored, Streams } from "./streams.ts";

export interface Scenario {
  readonly seed: number;
  readonly flow: Flow;
  /** The calls that the shop refuses for good. */
  readonly refused: string[];
  /** The share of calls that get a 500 or a 503. */
  readonly flakiness: number;
  /** When each awaited event is accepted: at the start, or this long after the run reaches its step. */
  readonly approvals: ("early" | number)[];
  /** How long after the run reaches the `waitFor` an operator times it out, as `retry --step` does. */
  readonly hurriesAfterMs?: number;
  /** The write after which its task crashes: by number, or the first that schedules at the `waitFor`. */
  readonly crashAt?: number | "scheduling";
  /** The number of a later write, after which another task crashes. */
  readonly crashAgainAt?: number;
  /** The write before which its task freezes, for longer than its repeat takes to begin. */
  readonly freezeAt?: number;
  /** The chance of each sort of fault, at each write. */
  readonly faultRate?: number;
  /** The write at which those faults begin. They end after a few, or copies would multiply for ever. */
  readonly faultsFrom?: number;
  /** How many letters an operator replays, undoes, or both at once. */
  readonly interventions?: number;
}

/** In a task's past, this says that an operator has asked for an undo in spite of a doubt. */
export const OVERRULED = {};

const MOST_TURNS = 5_000;
const MOST_FAULTS = 10;
const LONGEST_FREEZE_MS = 3_000;
const AIMED_FREEZE_MS = 500;
/** JetStream waits longer for an ack. But after an outage, a redelivery can come at any moment. */
const ACK_WAITS_MS = [0, 10, 2_000];

const eventOf = (id: string, type: string, data: object) =>
  pack(
    createEvent(
      { specversion: "1.0", id, source: "test", type, datacontenttype: "application/json" },
      Buffer.from(JSON.stringify(data)),
    ),
    { carried: [], hops: 0 },
  );

/** Takes one order through a flow, under the faults of its scenario, until nothing is left to do. */
export class Run {
  readonly scenario: Scenario;
  readonly flow: Flow;
  readonly scheduler: Scheduler;
  readonly streams = new Streams();
  readonly shop: Shop;
  /** The deliveries that lived to acknowledge their message. */
  readonly completed = new Set<Task>();
  writes = 0;
  readonly #timers = new Map<string, Task>();
  readonly #seenLetters = new Set<Stored>();
  #tasks: Task[] = [];
  #approvals: Scenario["approvals"];
  #faults = 0;
  #hasFrozen = false;
  #hasHurried = false;
  #bug: unknown;

  constructor(scenario: Scenario) {
    this.scenario = scenario;
    this.flow = scenario.flow;
    this.scheduler = new Scheduler(scenario.seed);
    this.shop = new Shop(scenario.refused, scenario.flakiness, () => this.scheduler.random());
    this.#approvals = scenario.approvals;
  }

  /** All that was ever stored in a step's Channel. */
  messagesAt(step: string) {
    return this.streams.all(this.flow.reader(step).binding.channelUid);
  }

  async play() {
    vi.clearAllTimers();
    vi.setSystemTime("2030-01-01T00:00:00Z");
    this.streams.add(
      this.flow.reader("reserve").binding.channelUid,
      "",
      eventOf("order", "placed", ORDER),
    );
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      this.#approve();
      this.#hurry();
      this.#intervene();
      const hasWork = this.flow.readers.map((reader) => this.#serve(reader)).includes(true);
      this.#tasks = this.#tasks.filter(({ isOver }) => !isOver);
      if (!hasWork && this.#tasks.length === 0) return this;
      const operation = await this.scheduler.next();
      if (this.#bug) throw this.#bug;
      if (operation) this.#perform(operation);
    }
    throw new Error("the run is stuck");
  }

  #perform(operation: Operation) {
    const { scheduler } = this;
    const { task, isWrite } = operation;
    const { faultRate = 0, faultsFrom = 0 } = this.scenario;
    const isExposed = isWrite && this.writes >= faultsFrom;
    const strikes = () =>
      isExposed && scheduler.random() < faultRate && this.#faults++ < MOST_FAULTS;
    if (strikes()) this.streams.forgetIds();
    if (strikes()) return this.#freeze(operation, scheduler.random() ** 2 * LONGEST_FREEZE_MS);
    if (isWrite && this.writes + 1 === this.scenario.freezeAt && !this.#hasFrozen) {
      this.#hasFrozen = true;
      return this.#freeze(operation, AIMED_FREEZE_MS);
    }
    const wasCrashDue = this.#isCrashDue;
    const answer = operation.perform();
    if (isWrite) this.writes++;
    const crashesAgain = isWrite && this.writes === this.scenario.crashAgainAt;
    if ((!wasCrashDue && this.#isCrashDue) || crashesAgain || strikes()) {
      task.isOver = true;
      return this.#stopWaitingFor(task);
    }
    answer(strikes());
  }

  #freeze(operation: Operation, forMs: number) {
    operation.task.frozenUntilMs = Date.now() + forMs;
    this.#stopWaitingFor(operation.task);
    this.scheduler.putBack(operation);
  }

  get #isCrashDue() {
    const { crashAt = Infinity } = this.scenario;
    if (crashAt !== "scheduling") return this.writes >= crashAt;
    const { channelUid } = this.flow.reader("approval").binding;
    return this.streams.all(scheduledStreamIdOf(channelUid)).length > 0;
  }

  /** Another replica takes over, although a task that is only frozen will go on. */
  #stopWaitingFor(task: Task) {
    for (const [channelUid, timer] of this.#timers)
      if (timer === task) this.#timers.delete(channelUid);
    const messages = this.flow.readers.flatMap(({ name }) => this.messagesAt(name));
    const message = messages.find(({ deliveries }) => deliveries.at(-1) === task);
    if (message) message.redeliverAtMs = Date.now() + this.scheduler.pick(ACK_WAITS_MS);
  }

  #begin(task: Task, work: () => Promise<unknown>) {
    this.#tasks.push(task);
    void work()
      .catch((error) => (this.#bug ??= isOutage(error) ? undefined : error))
      .finally(() => (task.isOver = true));
  }

  /** Starts the deliveries and the timer that a reader needs. Returns whether it holds any event. */
  #serve(reader: Flow["readers"][0]) {
    const { channelUid } = reader.binding;
    const held = this.streams.held(channelUid);
    for (const message of held)
      if (message.redeliverAtMs <= Date.now()) this.#deliver(reader, message);
    const hasScheduled = this.streams.held(scheduledStreamIdOf(channelUid)).length > 0;
    if (hasScheduled && (this.#timers.get(channelUid)?.isOver ?? true))
      this.#startTimer(channelUid);
    return held.length > 0 || hasScheduled;
  }

  #deliver(reader: Flow["readers"][0], message: Stored) {
    const task = new Task([message, ...message.deliveries].flatMap(({ past }) => [...past]));
    const { subject, sequence, storedAtMs } = message;
    const count = message.deliveries.push(task);
    message.redeliverAtMs = Infinity;
    this.#begin(task, async () => {
      const delivered = { subject, sequence, storedAtMs, count, content: message };
      const action = await runnerFor(this, task, reader).handle(delivered);
      await this.scheduler.write(task, () => {
        if (action.kind === "nak")
          return void (message.redeliverAtMs = Date.now() + (action.delayMs ?? 0));
        message.isGone = true;
        this.completed.add(task);
      });
    });
  }

  #startTimer(channelUid: string) {
    const task = new Task();
    this.#timers.set(channelUid, task);
    const timer = new StepTimer(storeFor(this, task), channelUid);
    const hasScheduled = () => this.streams.held(scheduledStreamIdOf(channelUid)).length > 0;
    this.#begin(task, async () => {
      while (this.#timers.get(channelUid) === task && hasScheduled()) {
        await sleep(Math.min(await timer.turn(), 1_000));
      }
    });
  }

  #approve() {
    const reachedAtMs = this.messagesAt("approval")[0]?.storedAtMs ?? Infinity;
    const due = this.#approvals.filter(
      (when) => when === "early" || Date.now() >= reachedAtMs + when,
    );
    this.#approvals = this.#approvals.filter((when) => !due.includes(when));
    for (const when of due) {
      const approval = withAcceptedTime(
        eventOf("approval", "approved", { ...ORDER, when }),
        Date.now(),
      );
      this.streams.add(this.flow.reader("listener").binding.channelUid, "", approval);
    }
  }

  #hurry() {
    const reachedAtMs = this.messagesAt("approval")[0]?.storedAtMs ?? Infinity;
    if (this.#hasHurried || Date.now() < reachedAtMs + (this.scenario.hurriesAfterMs ?? Infinity))
      return;
    this.#hasHurried = true;
    const { channelUid } = this.flow.reader("approval").binding;
    const step = schedulingSteps(this.flow.catalog).get(channelUid)!;
    const waiting = this.streams.held(scheduledStreamIdOf(channelUid));
    const task = new Task();
    this.#begin(task, () => storeFor(this, task).scheduled.wake(step, waiting, "due"));
  }

  #intervene() {
    for (const letter of this.streams.held("dead")) {
      if (
        this.#seenLetters.has(letter) ||
        this.#seenLetters.size >= (this.scenario.interventions ?? 0)
      )
        continue;
      this.#seenLetters.add(letter);
      const verbs = this.scheduler.pick([["replay"], ["undo"], ["replay", "undo"]]);
      for (const verb of verbs) this.#command(letter, verb);
    }
  }

  #command(letter: Stored, verb: string) {
    const isOverruling = verb === "undo" && readFailureInfo(letter.headers).undo === "unknown";
    const task = new Task([...letter.past, ...(isOverruling ? [OVERRULED] : [])]);
    const stored = {
      id: letter.sequence,
      subscription: LAYOUT.ownerOfLetters(letter.subject),
      message: letter,
    };
    const removal = {
      remove: (letters: unknown[]) =>
        this.scheduler.write(task, () => (letter.isGone ||= letters.length > 0)),
    };
    this.#begin(task, async () => {
      await sleep(this.scheduler.pick(ACK_WAITS_MS));
      if (verb === "replay" && this.scheduler.random() < 0.7) this.shop.refused.clear();
      await replayPage(storeFor(this, task), [stored], { verb, dryRun: false }, removal);
    });
  }
}
