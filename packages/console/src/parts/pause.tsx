import type { PauseResult, Target } from "@millrace/api";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useRight } from "../gateway/identity.ts";
import { refresh } from "../gateway/session.ts";
import { useTask } from "../gateway/task.ts";
import { named } from "../text/commands.ts";
import { Action, TaskStatus } from "./basics.tsx";

export function PauseButton({
  target,
  isPaused,
}: {
  target: Target;
  isPaused: boolean;
}): VNode | null {
  const task = useTask<PauseResult>();
  // Once the state has changed, whoever changed it, an earlier failure no longer matters.
  useEffect(task.forgetFailure, [isPaused]);
  if (!useRight("operate")) return null;
  const toggle = (): void =>
    task.run((client) => client.setPaused({ ...target, paused: !isPaused }).finally(refresh));
  const what = target.step === undefined ? target.kind : "step";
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
      <TaskStatus task={task} doing="Pausing" />
    </>
  );
}
