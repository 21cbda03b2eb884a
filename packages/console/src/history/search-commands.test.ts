import { expect, test } from "vitest";
import { lookupsOf, normalized, type RunSearch } from "../navigation/run-search.ts";
import { historyWords } from "./search-commands.ts";

const orders = { kind: "Sequence", namespace: "default", name: "orders" } as const;
const hub = { kind: "Broker", namespace: "shop", name: "hub" } as const;

test.each<[RunSearch, string[]]>([
  [{}, ["-A"]],
  [{ field: "id", value: " ", state: "dead", since: "1h" }, ["-A --state dead --since 1h"]],
  [{ field: "data.sku", value: " a=b " }, ["-A --where data.sku=a=b"]],
  [{ value: "data.sku=7", of: hub }, ["broker/hub -n shop --where data.sku=7"]],
  [
    { value: "1042" },
    [
      "--run 1042",
      "sequence/orders --where data.order=1042",
      "-A --where id=1042",
      "-A --where subject=1042",
    ],
  ],
  [
    { value: "a=b", of: hub },
    ["--run a=b", "broker/hub -n shop --where id=a=b", "broker/hub -n shop --where subject=a=b"],
  ],
])("the lookups of %j", (typed, commands) => {
  const search = normalized(typed);
  const lookups = lookupsOf(search, [{ of: orders, paths: ["data.order"] }]);
  expect(lookups.map((lookup) => historyWords(lookup, search).slice(1).join(" "))).toEqual(
    commands,
  );
});
