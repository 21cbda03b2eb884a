import type { Client, OnProgress, Target, WaitingResult } from "@millrace/api";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { refresh } from "../../gateway/session.ts";
import { useTask } from "../../gateway/task.ts";
import { actionWording } from "../../history/action-wording.ts";
import type { Verb } from "../../history/deliveries.ts";
import { named } from "../../text/commands.ts";
import { counted } from "../../text/wording.ts";
import { Action, Notice, TaskStatus } from "../basics.tsx";

interface RunActionProps {
  readonly verb: Verb;
  readonly run: string;
  readonly target: Target;
  /** The name of the step that `target` means. */
  readonly to: string;
  readonly isOffered: boolean;
  /** Only the action that was pressed last shows its preview or its result. */
  readonly isChosen: boolean;
  readonly onChosen?: () => void;
}

const COMMANDS = {
  resend: "resend",
  restart: "resend",
  retry: "retry",
  makeDue: "retry",
  timeOut: "retry",
  cancel: "cancel",
} as const satisfies Record<Verb, keyof Client>;

/** Resends, retries or cancels a run's event at one step. A confirmation shows a dry run first. */
export function RunAction(props: RunActionProps): VNode {
  const { verb, run, target, to, isOffered, isChosen, onChosen } = props;
  const preview = useTask<WaitingResult>();
  const action = useTask<WaitingResult>();
  // A preview holds only for the state that it was made in.
  useEffect(preview.reset, [isOffered]);

  const command = COMMANDS[verb];
  const send = (client: Client, dryRun: boolean, onProgress: OnProgress): Promise<WaitingResult> =>
    command === "resend"
      ? client.resend({ ...target, run, dryRun }, undefined, onProgress)
      : client[command]({ ...target, run, dryRun, where: [] }, onProgress);
  const look = (): void => {
    onChosen?.();
    action.reset();
    preview.run((client, onProgress) => send(client, true, onProgress));
  };
  const act = (): void => {
    onChosen?.();
    action.run(async (client, onProgress) => {
      const result = await send(client, false, onProgress).finally(refresh);
      preview.reset();
      return result;
    });
  };

  const words = [command, ...named(target), "--run", run];
  const count = (action.result ?? preview.result)?.done ?? 0;
  const { button, confirmation, done, nothing } = actionWording(verb, to, count);
  return (
    <div class="stack">
      {isOffered && (
        <Action
          words={confirmation ? [...words, "--dry-run"] : words}
          isRepeatable={confirmation !== undefined}
          isBusy={preview.isRunning ?? action.isRunning}
          onClick={confirmation ? look : act}
        >
          {button}
        </Action>
      )}
      <TaskStatus task={preview} doing="Looking" />
      {isChosen && confirmation && preview.result && (
        <>
          <Outcome
            result={preview.result}
            tone="warn"
            text={confirmation.warning}
            nothing={nothing}
          />
          {count > 0 && (
            <Action words={words} isPrimary isBusy={action.isRunning} onClick={act}>
              {confirmation.button}
            </Action>
          )}
        </>
      )}
      <TaskStatus task={action} doing="Looking" />
      {isChosen && action.result && (
        <Outcome result={action.result} tone="good" text={done} nothing={nothing} />
      )}
    </div>
  );
}

function Outcome(props: {
  result: WaitingResult;
  tone: "warn" | "good";
  text: string;
  nothing: string;
}): VNode {
  const { done, left } = props.result;
  return (
    <Notice tone={done === 0 || left.length > 0 ? "warn" : props.tone}>
      {done > 0 && <p>{props.text}</p>}
      {done === 0 && left.length === 0 && <p>{props.nothing}</p>}
      {left.map(({ count, cause }) => (
        <p>
          <strong>{counted(count, "event")} left:</strong> {cause}
        </p>
      ))}
    </Notice>
  );
}
