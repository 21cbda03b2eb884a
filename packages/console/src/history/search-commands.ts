import { named, type Words } from "../text/commands.ts";
import { type Lookup, RUN_FIELD, type RunSearch } from "../navigation/run-search.ts";

/** The command that makes one lookup of a search. */
export function historyWords({ field, value, of }: Lookup, search: RunSearch): Words {
  if (field === RUN_FIELD && value !== undefined) return ["history", "--run", value];
  return [
    "history",
    ...(of ? named(of) : ["-A"]),
    ...flag("--where", field && `${field}=${value}`),
    ...flag("--state", search.state),
    ...flag("--since", search.since),
    ...flag("--until", search.until),
  ];
}

function flag(name: string, value: string | undefined): Words {
  return value === undefined ? [] : [name, value];
}
