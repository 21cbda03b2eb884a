/** What a dead letter's `undo` state means, and what to do about it. */

import type { DeadLetter, LetterUndo } from "@millrace/api";
import { printable } from "@millrace/model/text";
import { targetArgs } from "@millrace/operations";
import type { Advice } from "./advice-text.ts";

const MARKS: Readonly<Record<LetterUndo, string>> = {
  possible: "can be undone",
  unknown: "outcome unknown",
  undone: "undone",
  failed: "undo failed",
};

export const UNDO_STATES: Readonly<Record<LetterUndo, string>> = {
  possible: "possible; the run's finished calls still stand",
  unknown: "held back; ask the service whether the failed call took effect",
  undone: "made, so this letter cannot be replayed; an undo that failed has a letter of its own",
  failed: "failed, so the call that it was to undo still stands",
};

/** It follows a letter's cause, with a space of its own. */
export function undoMark({ undo }: Pick<DeadLetter, "undo">): string {
  return undo === undefined ? "" : ` (${MARKS[undo]})`;
}

type Advised = Pick<DeadLetter, "id" | "undo"> & Partial<DeadLetter>;

export function adviceOnLetter(letter: Advised): Advice[] {
  const id = printable(letter.id);
  const replay = `millrace dead replay --id ${id}`;
  const undo = `millrace dead undo --id ${id}`;
  // A call that times out has a service's address. A `waitFor` has only one of Millrace's own.
  const isWaitOver = letter.reason === "timeout" && letter.destination?.startsWith("millrace:");
  const again: Advice = [isWaitOver ? "Wait afresh:" : "Once the cause is fixed:", replay];
  switch (letter.undo) {
    case undefined:
      return [again];
    case "possible":
      return [again, ["Or undo its run:", undo]];
    case "unknown":
      return [
        ["Call again, under the same key:", replay],
        ["If the call took no effect:", undo],
      ];
    case "failed":
      return [["Try the undo again:", replay]];
    case "undone":
      return adviceOnUndone(letter);
  }
}

function adviceOnUndone({ flow, namespace, run }: Advised): Advice[] {
  const name = flow?.split("/")[1];
  if (name === undefined || namespace === undefined || run === undefined) return [];
  const target = targetArgs({ kind: "Sequence", namespace, name });
  return [["Run it again from the start:", printable(`millrace resend ${target} --run ${run}`)]];
}
