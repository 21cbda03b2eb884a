import { flowOfChildName } from "@millrace/model";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useRight } from "../../gateway/identity.ts";
import { type DeliveryRow, type Verb, VERBS, verbsFor } from "../../history/deliveries.ts";
import { subscriptionAt } from "../../navigation/hash-route.ts";
import { canUndo } from "../../history/undo-wording.ts";
import { stepText } from "../../text/wording.ts";
import { Replay } from "../replay.tsx";
import { Undo } from "../undo.tsx";
import { RunAction } from "./run-action.tsx";

/** An action that no longer applies stays mounted, so that it can still say what it did. */
export function DeliveryActions({ run, row }: { run: string; row: DeliveryRow }): VNode | null {
  const { delivery, isUndone } = row;
  const { target, deadLetter } = delivery;
  const offered = verbsFor(delivery, isUndone);
  const [chosen, setChosen] = useState<Verb>();
  if (!useRight("operate")) return null;
  const to = stepText(delivery);
  const flow = flowOfChildName(subscriptionAt(delivery));
  const letter = deadLetter?.state === "stored" ? { ids: [deadLetter.id] } : undefined;
  return (
    <>
      {target &&
        VERBS.map((verb) => (
          <RunAction
            key={verb}
            verb={verb}
            run={run}
            target={verb === "restart" && flow ? flow : target}
            to={verb === "restart" ? (delivery.flow ?? to) : to}
            isOffered={offered.includes(verb)}
            isChosen={verb === chosen}
            onChosen={() => setChosen(verb)}
          />
        ))}
      {deadLetter && (
        <>
          <Replay
            command={deadLetter.undo === "undone" ? undefined : letter}
            flags={["--id", deadLetter.id]}
            to={to}
          />
          <Undo
            command={canUndo(deadLetter.undo) ? letter : undefined}
            flags={["--id", deadLetter.id]}
            unknown={{ count: deadLetter.undo === "unknown" ? 1 : 0, of: 1 }}
          />
        </>
      )}
    </>
  );
}
