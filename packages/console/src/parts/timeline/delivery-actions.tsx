import type { DeliveryReport } from "@millrace/api";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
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
  const [chosen, setChosen] = useState<Verb>();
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
            isChosen={verb === chosen}
            onChosen={() => setChosen(verb)}
          />
        ))}
      {deadLetter && (
        <Replay
          command={deadLetter.state === "stored" ? { ids: [deadLetter.id] } : undefined}
          flags={["--id", deadLetter.id]}
          to={to}
        />
      )}
    </>
  );
}
