import type { GraphStep, TaskOutline } from "@millrace/api";
import type { VNode } from "preact";
import { formatCount, operationText } from "../text/wording.ts";

/** What a step's box says that it does, and whether events can skip it. */
export function StepOutline({ step }: { step: GraphStep }): VNode | null {
  const { when, task, operation, hasUndo, subscriber } = step;
  const isTransform = subscriber.ref?.kind === "EventTransform";
  if (!(when ?? task ?? operation ?? hasUndo) && !isTransform) return null;
  return (
    <span class="call">
      {when !== undefined && <Line word="when" text={when} />}
      {task && <TaskLines task={task} />}
      {operation !== undefined && (
        <span title={operation}>
          <code>{operationText(operation)}</code>{" "}
        </span>
      )}
      {isTransform && <Line word="transform" text={subscriber.ref.name} />}
      {hasUndo && (
        <span>
          <UndoMark />
        </span>
      )}
    </span>
  );
}

function Line({ word, text }: { word: string; text: string }): VNode {
  return (
    <span title={`${word} ${text}`}>
      <b>{word}</b> <code>{text}</code>{" "}
    </span>
  );
}

function UndoMark(): VNode {
  return <span class="undo-mark">has undo </span>;
}

function TaskLines({ task }: { task: TaskOutline }): VNode {
  switch (task.kind) {
    case "delay":
    case "until":
    case "forEach":
      return <Line word={task.kind} text={task.text} />;
    case "waitFor":
      return (
        <>
          <Line word="waitFor" text={task.type ?? "a match"} />
          <Line word="from" text={`broker/${task.broker}`} />
          <Line word="timeout" text={task.timeout} />
        </>
      );
    case "parallel": {
      const more = task.count - task.calls.length;
      return (
        <>
          <b>parallel </b>
          {task.calls.map(({ name, hasUndo }) => (
            <span class="one-call" title={name}>
              <code>{name} </code>
              {hasUndo && <UndoMark />}
            </span>
          ))}
          {more > 0 && <span>and {formatCount(more)} more </span>}
        </>
      );
    }
  }
}
