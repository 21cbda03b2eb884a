import type { LetterCommandResult, LetterUndo, UndoCounts } from "@millrace/api";
import type { VNode } from "preact";
import { UNDO_STATES } from "../history/undo-wording.ts";
import { formatCount } from "../text/wording.ts";
import { Notice, Pill } from "./basics.tsx";
import { LetterAction, type LetterChoice } from "./letter-action.tsx";

interface UndoProps extends LetterChoice {
  /** For how many of the letters the failed call's outcome is unknown, and how many there are. */
  readonly unknown: { readonly count: number; readonly of: number };
}

export function Undo({ unknown: { count, of }, ...choice }: UndoProps): VNode {
  const warningFor = (previewed: LetterCommandResult | undefined): VNode => (
    <>
      {count > 0 && (
        <Notice tone="warn">
          <strong>
            The failed call may have taken effect{of > 1 && ` for ${formatCount(count)} of these`}.
          </strong>{" "}
          An undo leaves that call as it is, so check with its service first.
        </Notice>
      )}
      {(previewed?.takenBySink ?? 0) > 0 && (
        <Notice tone="warn">
          <strong>The dead-letter sink may have acted already,</strong> for example with a refund.
        </Notice>
      )}
    </>
  );
  return (
    <LetterAction
      {...choice}
      verb="undo"
      wouldText="would have the finished calls undone, the last first. No replay is possible after that."
      doneText="sent to be undone. Each comes back marked as undone."
      warningFor={warningFor}
    />
  );
}

export function UndoPill({ undo }: { undo: LetterUndo | undefined }): VNode | null {
  return undo ? <Pill state={UNDO_STATES[undo]} /> : null;
}

/** The states of a group of `total` letters. A state that all of them share needs no count. */
export function UndoPills({ counts, total }: { counts: UndoCounts; total: number }): VNode {
  return (
    <>
      {Object.entries(UNDO_STATES).map(([undo, { tone, label }]) => {
        const count = counts[undo as LetterUndo] ?? 0;
        const text = count === total ? label : `${label}: ${formatCount(count)}`;
        return (
          count > 0 && (
            <>
              {" "}
              <Pill state={{ tone, label: text }} />
            </>
          )
        );
      })}
    </>
  );
}
