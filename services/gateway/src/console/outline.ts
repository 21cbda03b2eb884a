import type { GraphStep, TaskOutline } from "@millrace/api";
import { type AnySubscription, type CallSpec, operationOf, type Task } from "@millrace/model";
import { shorten } from "@millrace/model/text";

/** A box in the graph has little room, and the step's panel says more. */
const TEXT_LENGTH = 80;
const CALLS_SHOWN = 6;

/** What a step's box says that the step does. */
export function outlineOf({
  kind,
  spec,
}: AnySubscription): Pick<GraphStep, "operation" | "when" | "task" | "hasUndo"> {
  const call: CallSpec = spec;
  const operation = operationOf(call);
  const { task, undo } = kind === "Subscription" ? spec : {};
  return {
    operation: operation && brief(operation),
    when: call.when && brief(call.when),
    task: task && outlineOfTask(task),
    hasUndo: undo && true,
  };
}

function outlineOfTask(task: Task): TaskOutline {
  switch (task.kind) {
    case "delay":
      return { kind: task.kind, text: task.duration };
    case "until":
      return { kind: task.kind, text: brief(task.expression) };
    case "forEach":
      return { kind: task.kind, text: brief(task.items) };
    case "waitFor": {
      const { kind, type, broker, timeout } = task;
      return { kind, type: type && brief(type), broker, timeout };
    }
    case "parallel": {
      const calls = task.calls
        .slice(0, CALLS_SHOWN)
        .map(({ name, undo }) => ({ name, hasUndo: undo !== undefined }));
      return { kind: task.kind, calls, count: task.calls.length };
    }
  }
}

function brief(text: string): string {
  return shorten(text, TEXT_LENGTH);
}
