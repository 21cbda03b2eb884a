import type { PauseResult, Target } from "@millrace/api";
import { displayName } from "@millrace/model";
import type { VNode } from "preact";
import { named } from "../commands.ts";
import { refresh } from "../session.ts";
import { useTask } from "../task.ts";
import { Action, Notice, TaskNews } from "./basics.tsx";

export function PauseButton({ target, isPaused }: { target: Target; isPaused: boolean }): VNode {
  const task = useTask<PauseResult>();
  const toggle = (): void =>
    task.run((client) => client.setPaused({ ...target, paused: !isPaused }).finally(refresh));
  const what = target.step === undefined ? target.kind : "step";
  const stillPaused = task.result?.stillPaused ?? [];
  return (
    <>
      <Action
        words={[isPaused ? "resume" : "pause", ...named(target)]}
        isPrimary={isPaused}
        isBusy={task.isRunning}
        onClick={toggle}
      >
        {isPaused ? "Resume" : "Pause"} the {what}
      </Action>
      <TaskNews task={task} doing="Pausing" />
      {stillPaused.length > 0 && (
        <Notice tone="warn">
          Still paused on their own: {stillPaused.map(displayName).join(", ")}
        </Notice>
      )}
    </>
  );
}
