import type { LetterCommandResult } from "./types.ts";

/** A sink may have made up for the failure, as with a refund, and a replay does not undo that. */
export function replayWarning({ takenBySink = 0 }: LetterCommandResult): string | undefined {
  if (takenBySink === 0) return undefined;
  const [letters, them] =
    takenBySink === 1 ? ["1 dead letter", "it"] : [`${takenBySink} dead letters`, "them"];
  return (
    `a dead-letter sink has already taken ${letters}, and may have acted on ${them}, as with a refund; ` +
    "a replay does not undo that, and the sink is not told"
  );
}
