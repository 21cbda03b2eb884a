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

/** An undo leaves out the call that failed, and knows nothing of what a sink has done. */
export function undoWarnings(result: LetterCommandResult): string[] {
  const { unknownOutcome = 0, takenBySink = 0 } = result;
  const letters = (amount: number): string => `${amount} dead letter${amount === 1 ? "" : "s"}`;
  const unknown =
    `the failed call of ${letters(unknownOutcome)} may have taken effect, and is not undone; ` +
    "ask its service what happened";
  const taken =
    `a dead-letter sink has already taken ${letters(takenBySink)}, ` +
    "and may have made up for the failure itself, as with a refund";
  return [...(unknownOutcome > 0 ? [unknown] : []), ...(takenBySink > 0 ? [taken] : [])];
}
