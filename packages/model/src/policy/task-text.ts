/** How screens show a step that waits or fans out, and an `undo`. */

import { onOneLine } from "../text/details.ts";
import { shorten } from "../text/text.ts";
import { operationOf } from "./call.ts";
import type { Task, UndoSpec, WaitForSpec } from "./task.ts";

const EXPRESSION_LENGTH = 200;

/** One line, such as `delay 3d` or `parallel fraud, quote`. */
export function describeTask(task: Task): string {
  switch (task.kind) {
    case "delay":
      return `delay ${task.duration}`;
    case "until":
      return `until ${brief(task.expression)}`;
    case "waitFor":
      return `waitFor ${describeAwaited(task)}`;
    case "parallel":
      return `parallel ${task.calls.map(({ name }) => name).join(", ")}`;
    case "forEach":
      return `forEach ${brief(task.items)}`;
  }
}

/** Such as `order.approved from broker/office`. */
export function describeAwaited({ type, broker }: WaitForSpec): string {
  return `${type ?? "a matching event"} from broker/${broker}`;
}

export function describeUndo(undo: UndoSpec): string {
  return brief(operationOf(undo) ?? "");
}

function brief(text: string): string {
  return shorten(onOneLine(text), EXPRESSION_LENGTH);
}
