import { expect, test } from "vitest";
import { runStateOf } from "./delivery.ts";

/** Each delivery is `READER STATE`. A dead one's letter has the id 1. */
function traceOf(deliveries: string[], isReplayed = false) {
  const record = (outcome: string) => ({ outcome, particulars: { letter: 1 } });
  return {
    records: isReplayed ? [record("replayed")] : [],
    deliveries: deliveries.map((text) => {
      const [uid, state] = text.split(" ");
      return { reader: { uid }, state, records: [record(state)] };
    }),
  };
}

test.for<[string[], boolean, string]>([
  [["a delivered", "b skipped", "c finished"], false, "done"],
  [["a delivered", "b waiting"], false, "running"],
  [["a dead", "b retrying"], false, "running"],
  [["a dead", "b stopped"], false, "dead"],
  [["a dead", "a delivered"], false, "dead"],
  [["a dead", "a delivered"], true, "done"],
  [["a stopped", "b delivered"], false, "stopped"],
  [["a stopped", "a delivered"], false, "done"],
])("%j, replayed: %s, is %s", ([deliveries, isReplayed, state]) => {
  expect(runStateOf(traceOf(deliveries, isReplayed))).toBe(state);
});
