import type { LetterCommandResult } from "@millrace/api";
import type { VNode } from "preact";
import { formatCount } from "../text/wording.ts";
import { Notice } from "./basics.tsx";
import { LetterAction, type LetterChoice } from "./letter-action.tsx";

interface ReplayProps extends LetterChoice {
  /** The name of the step that they are replayed to. */
  readonly to: string;
  /** How many of the letters a sink has taken, and how many there are. Unset, the preview says. */
  readonly taken?: { readonly count: number; readonly of: number };
}

export function Replay({ to, taken, ...choice }: ReplayProps): VNode {
  const how = choice.command?.data === undefined ? "" : " with new data";
  const warningFor = (previewed: LetterCommandResult | undefined): VNode | false => {
    const { count = 0, of } = taken ?? { count: previewed?.takenBySink, of: previewed?.done };
    return (
      count > 0 && (
        <Notice tone="warn">
          <strong>
            The dead-letter sink has taken {of === 1 ? "it" : `${formatCount(count)} of these`}.
          </strong>{" "}
          It may have acted already, for example with a refund. A replay does not undo that.
        </Notice>
      )
    );
  };
  return (
    <LetterAction
      {...choice}
      verb="replay"
      wouldText={`would be replayed${how} to ${to}, and go on from there.`}
      doneText="replayed. Any that fails again comes back as a new dead letter."
      warningFor={warningFor}
    />
  );
}
