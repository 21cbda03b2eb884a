/* What a step's panel says of a step that waits, fans out or can be undone. */

import {
  describeCall,
  describeFilters,
  type Destination,
  ITEMS_AT_ONCE,
  type OnFailure,
  type ParallelCall,
  type Task,
  type UndoSpec,
} from "@millrace/model";
import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { type Fact, Facts } from "./basics.tsx";
import { factsOf } from "./details.tsx";
import { NameLink } from "./names.tsx";

type ShowDestination = (to: Destination) => VNode | undefined;

export const TASK_SUMMARIES: Readonly<Record<Task["kind"], string>> = {
  delay: "It holds each event for a while, counted from when the event reached this step.",
  until:
    "It holds each event until the time that its expression gives. A time in the past passes at once.",
  waitFor: "It holds each event until another with the same key comes through a Broker.",
  parallel:
    "It makes its calls at once, and goes on when all have succeeded. Each has its own retries.",
  forEach:
    "It makes its call once for each item, and goes on when all have succeeded. Each has its own retries.",
};

const EXPRESSION_LENGTH = 1_000;

function code(text: string): VNode {
  return <code class="line">{shorten(text, EXPRESSION_LENGTH)}</code>;
}

/** `concurrency` is that of the step's policy. */
export function taskFacts(task: Task, namespace: string, concurrency?: number): Fact[] {
  switch (task.kind) {
    case "delay":
      return [["Delay", task.duration]];
    case "until":
      return [["Until", code(task.expression)]];
    case "waitFor": {
      const { type, filters, broker, key, eventKey = key, timeout, onTimeout } = task;
      const then = onTimeout === "continue" ? "the event goes on" : "the step fails";
      return [
        ["Waits for", type && code(type)],
        ["Filters", filters && describeFilters({ filters }).join("\n")],
        ["From", <NameLink of={{ kind: "Broker", namespace, name: broker }} />],
        ["Key", code(key)],
        ["Awaited key", code(eventKey)],
        ["Timeout", `${timeout}, and then ${then}`],
      ];
    }
    case "forEach":
      return [
        ["For each", code(task.items)],
        ["Items at once", task.concurrency ?? concurrency ?? ITEMS_AT_ONCE],
      ];
    case "parallel":
      return [];
  }
}

export function undoFacts(undo: UndoSpec | undefined, destination: ShowDestination): Fact[] {
  if (undo === undefined) return [];
  const request = factsOf(describeCall({ request: undo.request }));
  return [
    ...request.map(([, lines]): Fact => ["Undo", lines]),
    ["Undo calls", (undo.ref ?? undo.uri) && destination(undo)],
  ];
}

export const ON_FAILURE: Readonly<Record<OnFailure, string>> = {
  hold: "keeps a dead letter, which you can replay or undo",
  undo: "undoes the run's finished calls, the last first",
};

export function ParallelCalls(props: {
  calls: readonly ParallelCall[];
  destination: ShowDestination;
}): VNode {
  const { calls, destination } = props;
  return (
    <>
      {calls.map((call) => (
        <div class="parallel-call">
          <h3>Call {call.name}</h3>
          <Facts
            facts={[
              ["Calls", destination(call)],
              ...factsOf(describeCall(call)),
              ...undoFacts(call.undo, destination),
              [
                "Own policy",
                call.delivery && code(JSON.stringify(call.delivery, null, 1).replace(/\s+/g, " ")),
              ],
            ]}
          />
        </div>
      ))}
    </>
  );
}
