import { expect } from "vitest";
import { at, broker, ids, sequence, trigger } from "../harness/index.ts";
import { link, linkTo, sees, test } from "./chromium.ts";

test("a Trigger that hangs is named on the overview, and comes first in its graph", async ({
  user,
  service,
  open,
}) => {
  const [healthy, hung] = [await service(), await service(() => undefined)];
  const triggers = ids(30, "t").map((name) =>
    trigger(name, "shop", at(name === "t8" ? hung : healthy)),
  );
  await user.apply(broker("shop"), ...triggers);
  const page = await open(user.url);

  await user.send("broker/shop", "a");
  await link(page, /Hanging .*t8.*get no answer/).waitFor({ timeout: 60_000 });

  await page.goto(linkTo(user, "broker/shop"));
  await sees(page, "Those in trouble come first");
  const triggerNodes = page.locator(".node").filter({ hasText: /t\d+/ });
  expect(await triggerNodes.first().innerText()).toMatch(/t8[^]*Hanging|Hanging[^]*t8/);
});

test("an outage shows through an edit, and becomes a note once nothing waits", async ({
  user,
  service,
  open,
}) => {
  const step = await service(() => 503);
  const flow = (delivery) => sequence("orders", [{ name: "ship", ...at(step), delivery }]);
  await user.apply(flow({ retry: 1, backoffDelay: "1h" }));
  await user.send("sequence/orders", ...ids(3));
  await expect.poll(() => user.delivering("Sequence", "orders")).toMatchObject({ status: "False" });

  await user.apply(flow({ retry: 5, backoffDelay: "1h" }));
  const page = await open(linkTo(user, "sequence/orders"));
  await sees(page, /keep failing \(503\), the last \d+s ago/);

  await user.apply(flow({ retry: 1, backoffDelay: "10ms" }));
  await page.getByText(/the last call to \S+ failed \(503\)/).waitFor({ timeout: 60_000 });
  expect(await page.getByText("Failing", { exact: true }).count()).toBe(0);
});
