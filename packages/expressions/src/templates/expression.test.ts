import { expect, test } from "vitest";
import { ExpressionError, withoutValues } from "./expression.ts";

test.for([
  ['cannot cast "ada@example.org" to a number', "cannot cast … to a number"],
  [String.raw`got {"name":"A \" {% B %}","card":4111111111111111}`, "got {…:…,…:…}"],
  [`cannot cast "${"x".repeat(500)}"`, "cannot cast …"],
  ["it took over 1000 ms, in argument 2", "it took over 1000 ms, in argument 2"],
])("%s is shown as %s", ([cause, shown]) => {
  const { message } = new ExpressionError({ field: "filters", source: 'a = "1234"' }, cause);

  expect(withoutValues(message)).toBe(`filters: {% a = "1234" %}: ${shown}`);
});
