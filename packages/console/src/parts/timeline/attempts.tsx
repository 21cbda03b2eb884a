import type { AttemptReport } from "@millrace/api";
import { responseText } from "@millrace/model";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { attemptState } from "../../history/run-wording.ts";
import { counted, durationText } from "../../text/wording.ts";
import { Moment, Pill, TextBox } from "../basics.tsx";

const LATEST_SHOWN = 5;

export function Attempts({ attempts }: { attempts: readonly AttemptReport[] }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const earlier = Math.max(attempts.length - LATEST_SHOWN, 0);
  const shown = showsAll ? attempts : attempts.slice(earlier);
  return (
    <div class="attempts">
      {earlier > 0 && (
        <button type="button" class="quiet" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Hide" : "Show"} {counted(earlier, "earlier attempt")}
        </button>
      )}
      <ol aria-label="Attempts">
        {shown.map((attempt, index) => (
          <Attempt
            key={`${attempt.number} ${attempt.time}`}
            attempt={attempt}
            previous={shown[index - 1]}
          />
        ))}
      </ol>
    </div>
  );
}

function Attempt(props: { attempt: AttemptReport; previous: AttemptReport | undefined }): VNode {
  const { attempt, previous } = props;
  const { number, time, durationMs } = attempt;
  const response = responseText(attempt.response ?? "");
  const isRepeated = response !== "" && attempt.response === previous?.response;
  return (
    <li>
      <p>
        <strong>{number === 0 ? "No call" : `Attempt ${number}`}</strong>{" "}
        <Pill state={attemptState(attempt)} />{" "}
        {isRepeated && <span class="dim">the same response </span>}
        <span class="dim when">
          <Moment time={time} />
          {number > 0 && ` · ${durationText(durationMs)}`}
        </span>
      </p>
      {response !== "" && !isRepeated && (
        <TextBox label={number === 0 ? "Cause" : `Response to attempt ${number}`} text={response} />
      )}
    </li>
  );
}
