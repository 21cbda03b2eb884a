import fc from "fast-check";
import { expect, test } from "vitest";
import { TransientMap } from "./transient-map.ts";

test("holds what a Map would, in the same order, however often it has moved its entries", () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(20)), { minLength: 400, maxLength: 600 });
  fc.assert(
    fc.property(steps, (changes) => {
      const [transient, plain] = [new TransientMap<number, number>(), new Map<number, number>()];
      for (const [index, [isSet, key]] of changes.entries()) {
        for (const map of [transient, plain]) {
          if (isSet) map.set(key, index);
          else map.delete(key);
        }
        expect([transient.size, transient.has(key), transient.get(key)]).toEqual([
          plain.size,
          plain.has(key),
          plain.get(key),
        ]);
      }
      expect(transient.entries()).toEqual([...plain]);
      expect(transient.values()).toEqual([...plain.values()]);
    }),
    { seed: 1, numRuns: 10 },
  );
});
