import type { VNode } from "preact";
import type { Found } from "../../gateway/search-runs.ts";
import type { RunSearch } from "../../navigation/run-search.ts";
import { fieldText } from "../../history/run-wording.ts";
import { hrefOf } from "../../navigation/hash-route.ts";
import { Empty } from "../basics.tsx";

const EITHER = new Intl.ListFormat("en", { type: "disjunction" });

/** Says where a search looked in vain, and where else it could look. */
export function NoRuns({ search, found }: { search: RunSearch; found: Found }): VNode {
  const { value, of, state, since, until } = search;
  const { fields, otherPaths = [] } = found;
  const isNarrowed = [of, state, since, until].some((filter) => filter !== undefined);
  if (value === undefined && !isNarrowed) {
    return (
      <Empty title="No runs are kept">
        <p>Each event that is accepted starts a run, which is listed here.</p>
      </Empty>
    );
  }
  return (
    <Empty title="No run matches">
      {value !== undefined && (
        <p>
          {isNarrowed ? "Within these filters, no" : "No"} {EITHER.format(fields.map(fieldText))} is
          exactly <code>{value}</code>.
        </p>
      )}
      {otherPaths.length > 0 && (
        <>
          <p>Recent events have these fields. Choose one to read through history for it:</p>
          <ul class="chips">
            {otherPaths.map((field) => (
              <li>
                <a href={hrefOf({ ...search, view: "runs", field })}>{field}</a>
              </li>
            ))}
          </ul>
        </>
      )}
      {isNarrowed && (
        <a href={hrefOf({ view: "runs", field: search.field, value })}>
          Search everywhere, in any state and at any time
        </a>
      )}
    </Empty>
  );
}
