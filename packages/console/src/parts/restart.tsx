import type { DeadLetter } from "@millrace/api";
import { displayName, flowOfChildName } from "@millrace/model";
import type { VNode } from "preact";
import { subscriptionAt } from "../navigation/hash-route.ts";
import { RunAction } from "./timeline/run-action.tsx";

/** Takes the place of the replay for a dead letter whose run has been undone. */
export function Restart({ letter }: { letter: DeadLetter }): VNode {
  const flow = flowOfChildName(subscriptionAt(letter));
  return (
    <aside class="card stack" aria-labelledby="restart-title">
      <h2 id="restart-title">Run it again</h2>
      <p class="dim">
        It cannot be replayed, since it would go on without the calls that were undone. While
        history keeps its run, you can resend that from the first step.
      </p>
      {flow && letter.run && (
        <RunAction
          verb="restart"
          run={letter.run}
          target={flow}
          to={displayName(flow)}
          isOffered
          isChosen
        />
      )}
    </aside>
  );
}
