import type { AttemptReport } from "@millrace/api";
import { responseText } from "@millrace/model";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { attemptState } from "../../history/run-wording.ts";
import { hrefOf } from "../../navigation/hash-route.ts";
import { counted, durationText, sentence } from "../../text/wording.ts";
import { Moment, Pill, TextBox } from "../basics.tsx";

const LATEST_SHOWN = 5;

export function Attempts({ attempts }: { attempts: readonly AttemptReport[] }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  // Undos or other calls can follow a failure for good, which must not be hidden by them.
  const few = attempts.filter(
    ({ outcome }, index) => outcome === "failed" || index >= attempts.length - LATEST_SHOWN,
  );
  const earlier = attempts.length - few.length;
  const shown = showsAll ? attempts : few;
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
            key={`${attempt.call} ${attempt.number} ${attempt.time} ${attempt.outcome}`}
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
  const { number, time, durationMs, call, deadLetter } = attempt;
  const title = number === 0 ? "no call" : `attempt ${number}`;
  const response = responseText(attempt.response ?? "");
  const isRepeated = response !== "" && attempt.response === previous?.response;
  return (
    <li>
      <p>
        <strong>{call ? `${call}, ${title}` : sentence(title)}</strong>{" "}
        <Pill state={attemptState(attempt)} />{" "}
        {deadLetter && (
          <a href={hrefOf({ view: "letter", id: deadLetter })}>dead letter {deadLetter} </a>
        )}
        {isRepeated && <span class="dim">the same response </span>}
        <span class="dim when">
          <Moment time={time} />
          {number > 0 && ` · ${durationText(durationMs)}`}
        </span>
      </p>
      {response !== "" && !isRepeated && (
        <TextBox
          label={number === 0 ? "Cause" : `Response to ${title}${call ? ` of ${call}` : ""}`}
          text={response}
        />
      )}
    </li>
  );
}
