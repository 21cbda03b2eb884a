import type { LetterCommandResult, ReplayCommand } from "@millrace/api";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { refresh } from "../gateway/session.ts";
import { useTask } from "../gateway/task.ts";
import type { Words } from "../text/commands.ts";
import { counted, formatCount } from "../text/wording.ts";
import { Action, Notice, TaskStatus } from "./basics.tsx";

interface ReplayProps {
  /** Undefined when there is nothing that can be replayed. */
  readonly command: ReplayCommand | undefined;
  /** The command-line flags that select the same dead letters. */
  readonly flags: Words;
  /** The name of the step that they are replayed to. */
  readonly to: string;
  /** How many of the letters a sink has taken, and how many there are. Unset, the preview says. */
  readonly taken?: { readonly count: number; readonly of: number };
  readonly onReplayed?: () => void;
}

interface Preview {
  readonly summary: LetterCommandResult;
  /** The previewed command, limited so that it excludes dead letters that have arrived since. */
  readonly command: ReplayCommand;
}

/** A replay in two stages: a dry run that says what would happen, and then the replay itself. */
export function Replay({ command, flags, to, taken: known, onReplayed }: ReplayProps): VNode {
  const preview = useTask<Preview>();
  const replay = useTask<LetterCommandResult>();
  // A preview holds only for the command that it was made with.
  useEffect(preview.reset, [JSON.stringify(command)]);
  useEffect(replay.forgetFailure, [command?.data]);
  const previewed = preview.result;
  const { takenBySink = 0, done = 0 } = previewed?.summary ?? {};
  const taken = known ?? { count: takenBySink, of: done };

  const words = ["dead", "replay", ...flags];
  const how = command?.data === undefined ? "" : " with new data";
  const look = (chosen: ReplayCommand): void => {
    replay.reset();
    preview.run(async (client, onProgress) => {
      const summary = await client.replayDeadLetters({ ...chosen, dryRun: true }, onProgress);
      return { summary, command: { ...chosen, lastId: summary.lastId } };
    });
  };
  const send = (chosen: ReplayCommand): void =>
    replay.run(async (client, onProgress) => {
      const summary = await client.replayDeadLetters(chosen, onProgress).finally(refresh);
      preview.reset();
      if (summary.done > 0) onReplayed?.();
      return summary;
    });

  return (
    <div class="stack">
      {command && taken.count > 0 && (
        <Notice tone="warn">
          <strong>
            The dead-letter sink has taken{" "}
            {taken.of === 1 ? "it" : `${formatCount(taken.count)} of these`}.
          </strong>{" "}
          It may have acted already, for example with a refund. A replay does not undo that.
        </Notice>
      )}
      {command && (
        <Action
          words={[...words, "--dry-run"]}
          isRepeatable
          isBusy={preview.isRunning ?? replay.isRunning}
          onClick={() => look(command)}
        >
          Preview the replay
        </Action>
      )}
      <TaskStatus task={preview} doing="Counting" />
      {command && previewed && (
        <>
          <ReplaySummary summary={previewed.summary} tone="plain">
            {`would be replayed${how} to ${to}, and go on from there.`}
          </ReplaySummary>
          {previewed.summary.done > 0 && (
            <Action
              words={words}
              isPrimary
              isBusy={replay.isRunning}
              onClick={() => send(previewed.command)}
            >
              Replay {counted(previewed.summary.done, "dead letter")}
            </Action>
          )}
        </>
      )}
      <TaskStatus task={replay} doing="Replaying" />
      {replay.progress && <p class="dim">Leaving this page stops it. It is safe to start again.</p>}
      {replay.result && (
        <ReplaySummary summary={replay.result} tone="good">
          replayed. Any that fails again comes back as a new dead letter.
        </ReplaySummary>
      )}
    </div>
  );
}

function ReplaySummary(props: {
  summary: LetterCommandResult;
  tone: "plain" | "good";
  children: string;
}): VNode {
  const { done, left } = props.summary;
  const isEmpty = done === 0 && left.length === 0;
  return (
    <Notice tone={left.length > 0 || isEmpty ? "warn" : props.tone}>
      {isEmpty && (
        <p>There is nothing to replay. Someone may have replayed or purged it already.</p>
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
