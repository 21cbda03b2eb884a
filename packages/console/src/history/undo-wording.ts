import type { LetterUndo } from "@millrace/api";
import type { State } from "../health/troubles.ts";

export const UNDO_STATES: Readonly<Record<LetterUndo, State & { readonly text: string }>> = {
  possible: {
    tone: "calm",
    label: "Can be undone",
    text: "Nothing has been undone. You can replay the event, or undo its run's finished calls.",
  },
  unknown: {
    tone: "warn",
    label: "Outcome unknown",
    text: "Nothing has been undone, since the failed call may have taken effect.",
  },
  undone: {
    tone: "plain",
    label: "Undone",
    text: "Its run's finished calls were undone. Any undo that failed has a dead letter of its own.",
  },
  failed: {
    tone: "bad",
    label: "Undo failed",
    text: "This is an undo that did not succeed, so its call still stands. A replay tries it again.",
  },
};

export function canUndo(undo: LetterUndo | undefined): boolean {
  return undo === "possible" || undo === "unknown";
}
