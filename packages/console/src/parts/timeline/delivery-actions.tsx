import type { DeliveryReport } from "@millrace/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useRead } from "../../gateway/polling.ts";
import { type Verb, verbsFor } from "../../history/deliveries.ts";
import { stepText } from "../../text/wording.ts";
import { Replay } from "../replay.tsx";
import { RunAction } from "./run-action.tsx";

const VERBS: readonly Verb[] = ["resend", "retry", "cancel"];

/** An action that no longer applies stays mounted, so that it can still say what it did. */
export function DeliveryActions(props: { run: string; delivery: DeliveryReport }): VNode {
  const { run, delivery } = props;
  const { target, deadLetter } = delivery;
  const offered = verbsFor(delivery);
  const to = stepText(delivery);
  return (
    <>
      {target &&
        VERBS.map((verb) => (
          <RunAction
            key={verb}
            verb={verb}
            run={run}
            target={target}
            to={to}
            isOffered={offered.includes(verb)}
          />
        ))}
      {deadLetter && (
        <ReplayLetter id={deadLetter.id} to={to} isStored={deadLetter.state === "stored"} />
      )}
    </>
  );
}

function ReplayLetter({ id, to, isStored }: { id: string; to: string; isStored: boolean }): VNode {
  const [isTaken, setTaken] = useState(false);
  // A timeline does not say whether a sink has taken the letter, which the user must know first.
  useRead(async (client) => {
    if (!isStored) return;
    await client.listDeadLetters({ ids: [id] }, ({ takenBySink }) => setTaken(takenBySink));
  });
  return (
    <Replay
      command={isStored ? { ids: [id] } : undefined}
      flags={["--id", id]}
      to={to}
      taken={{ count: isTaken ? 1 : 0, of: 1 }}
    />
  );
}
