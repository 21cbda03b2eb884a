import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { serverNow } from "../../gateway/clock.ts";
import { type RunSearch, timeOf } from "../../navigation/run-search.ts";

type Period = Pick<RunSearch, "since" | "until">;

const PERIODS = new Map([
  ["", "Any time"],
  ["15m", "Last 15 minutes"],
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
]);
const BETWEEN = "between";

export function TimeFields(props: Period & { onChange: (period: Period) => void }): VNode {
  const { since, until, onChange } = props;
  const [wantsBounds, setWantsBounds] = useState(false);
  const hasBounds = wantsBounds || until !== undefined || !PERIODS.has(since ?? "");
  const choose = (choice: string): void => {
    setWantsBounds(choice === BETWEEN);
    if (choice !== BETWEEN) onChange({ since: choice || undefined, until: undefined });
  };
  return (
    <>
      <label>
        When
        <select
          value={hasBounds ? BETWEEN : (since ?? "")}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          {[...PERIODS].map(([value, label]) => (
            <option value={value}>{label}</option>
          ))}
          <option value={BETWEEN}>Between…</option>
        </select>
      </label>
      {hasBounds && (
        <>
          <Bound label="Since" bound={since} onChange={(time) => onChange({ since: time })} />
          <Bound label="Until" bound={until} onChange={(time) => onChange({ until: time })} />
        </>
      )}
    </>
  );
}

function Bound(props: {
  label: string;
  bound: string | undefined;
  onChange: (time: string | undefined) => void;
}): VNode {
  const { label, bound, onChange } = props;
  const time = timeOf(bound, serverNow());
  return (
    <label class="bound">
      {label}
      <input
        type="datetime-local"
        max="9999-12-31T23:59"
        value={time ? toLocal(new Date(time)) : ""}
        onChange={({ currentTarget: { value } }) =>
          onChange(value ? new Date(value).toISOString() : undefined)
        }
      />
    </label>
  );
}

/** The input takes the browser's local time, to the minute and with no zone. */
function toLocal(time: Date): string {
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, "yyyy-mm-ddThh:mm".length);
}
