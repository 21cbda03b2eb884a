import type { Client, LetterCommandResult, OnProgress, ReplayCommand } from "@millrace/api";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { refresh } from "../gateway/session.ts";
import { useTask } from "../gateway/task.ts";
import type { Words } from "../text/commands.ts";
import { counted, sentence } from "../text/wording.ts";
import { Action, Notice, TaskStatus } from "./basics.tsx";

export interface LetterChoice {
  /** Undefined when there is nothing to act on. */
  readonly command: ReplayCommand | undefined;
  /** The command-line flags that select the same dead letters. */
  readonly flags: Words;
  readonly onDone?: () => void;
}

interface LetterActionProps extends LetterChoice {
  readonly verb: "replay" | "undo";
  /** Both follow a count of dead letters. */
  readonly wouldText: string;
  readonly doneText: string;
  /** Goes above the buttons. It is given the preview's result once there is one. */
  readonly warningFor: (previewed: LetterCommandResult | undefined) => ComponentChildren;
}

interface Preview {
  readonly summary: LetterCommandResult;
  /** The previewed command, limited so that it excludes dead letters that have arrived since. */
  readonly command: ReplayCommand;
}

/** A replay or an undo in two stages: a dry run that says what would happen, and then the act. */
export function LetterAction(props: LetterActionProps): VNode {
  const { verb, command, flags, wouldText, doneText, warningFor, onDone } = props;
  const preview = useTask<Preview>();
  const action = useTask<LetterCommandResult>();
  // A preview holds only for the command that it was made with.
  useEffect(preview.reset, [JSON.stringify(command)]);
  useEffect(action.forgetFailure, [command?.data]);
  const previewed = preview.result;

  const words = ["dead", verb, ...flags];
  const request = (
    client: Client,
    chosen: ReplayCommand,
    onProgress: OnProgress,
  ): Promise<LetterCommandResult> =>
    verb === "replay"
      ? client.replayDeadLetters(chosen, onProgress)
      : client.undoDeadLetters(chosen, onProgress);
  const look = (chosen: ReplayCommand): void => {
    action.reset();
    preview.run(async (client, onProgress) => {
      const summary = await request(client, { ...chosen, dryRun: true }, onProgress);
      return { summary, command: { ...chosen, lastId: summary.lastId } };
    });
  };
  const send = (chosen: ReplayCommand): void =>
    action.run(async (client, onProgress) => {
      const summary = await request(client, chosen, onProgress).finally(refresh);
      preview.reset();
      if (summary.done > 0) onDone?.();
      return summary;
    });

  return (
    <div class="stack">
      {command && warningFor(previewed?.summary)}
      {command && (
        <Action
          words={[...words, "--dry-run"]}
          isRepeatable
          isBusy={preview.isRunning ?? action.isRunning}
          onClick={() => look(command)}
        >
          Preview the {verb}
        </Action>
      )}
      <TaskStatus task={preview} doing="Counting" />
      {command && previewed && (
        <>
          <Summary verb={verb} summary={previewed.summary} tone="plain">
            {wouldText}
          </Summary>
          {previewed.summary.done > 0 && (
            <Action
              words={words}
              isPrimary
              isBusy={action.isRunning}
              onClick={() => send(previewed.command)}
            >
              {sentence(verb)} {counted(previewed.summary.done, "dead letter")}
            </Action>
          )}
        </>
      )}
      <TaskStatus task={action} doing={`${sentence(verb)}ing`} />
      {action.progress && <p class="dim">Leaving this page stops it. It is safe to start again.</p>}
      {action.result && (
        <Summary verb={verb} summary={action.result} tone="good">
          {doneText}
        </Summary>
      )}
    </div>
  );
}

function Summary(props: {
  verb: string;
  summary: LetterCommandResult;
  tone: "plain" | "good";
  children: string;
}): VNode {
  const { done, left } = props.summary;
  const isEmpty = done === 0 && left.length === 0;
  return (
    <Notice tone={left.length > 0 || isEmpty ? "warn" : props.tone}>
      {isEmpty && (
        <p>There is nothing to {props.verb}. Someone may have replayed or purged it already.</p>
      )}
      {done > 0 && (
        <p>
          <strong>{counted(done, "dead letter")}</strong> {props.children}
        </p>
      )}
      {left.map(({ count, cause }) => (
        <p>
          <strong>{counted(count, "dead letter")} kept:</strong> {cause}
        </p>
      ))}
    </Notice>
  );
}
