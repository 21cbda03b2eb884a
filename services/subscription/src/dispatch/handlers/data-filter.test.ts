import { createEvent } from "@millrace/events";
import { type Evaluator, eventInput } from "@millrace/expressions";
import { expect, onTestFinished, test, vi } from "vitest";
import { decideFilters } from "./data-filter.ts";

test.for([
  [500, [500, 200, 0]],
  [undefined, [undefined, undefined, undefined]],
] as const)("a patience of %s is shared by all of a Trigger's filters", async ([given, left]) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const asked: (number | undefined)[] = [];
  const evaluator: Pick<Evaluator, "evaluate"> = {
    evaluate({ render }, { patienceMs }) {
      asked.push(patienceMs);
      vi.advanceTimersByTime(300);
      return Promise.resolve({ kind: "evaluated", result: render([{ json: "true" }]) });
    },
  };
  const filters = ["a", "b", "c"].map((jsonata) => ({ jsonata }));
  const event = createEvent({ id: "e" });
  const request = { owner: "o", scope: { root: eventInput(event) }, patienceMs: given };

  await decideFilters(evaluator, { filters }, event, request);

  expect(asked).toEqual(left);
});
