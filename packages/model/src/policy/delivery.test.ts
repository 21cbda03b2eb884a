import { expect, test } from "vitest";
import { retryPolicyOf, withDefaults } from "./delivery.ts";

test.each([
  [{}, 0],
  [{ retryFor: "0s" }, 0],
  [{ retryFor: "200ms" }, 1],
  [{ retryFor: "201ms" }, 2],
  [{ retryFor: "1h" }, 22],
  [{ retryFor: "1h", retry: 3 }, 3],
  [{ retryFor: "1h", retry: 0 }, 0],
  [{ retryFor: "1s", retry: 100 }, 3],
  [{ retryFor: "1s", retry: 100, backoffDelay: "0s" }, 100],
  [{ retryFor: "1s", backoffDelay: "0s", backoffMax: "0s" }, 3],
  [{ retryFor: "1m", backoffPolicy: "linear", backoffDelay: "10s" }, 3],
])("%j gives %i retries", (spec, retries) => {
  expect(retryPolicyOf(withDefaults(spec)).retry).toBe(retries);
});
