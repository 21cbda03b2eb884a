import axe from "axe-core";
import { expect } from "vitest";
import { openApiShop } from "../harness/api-shop.ts";
import { faultsOf } from "./axe.ts";
import { link, linkTo, sees, test } from "./chromium.ts";

test("calls, transforms and webhooks are shown, and pass axe-core", async ({
  mesh,
  defer,
  open,
}) => {
  const [shop, page] = await Promise.all([openApiShop(defer, mesh), open(mesh.url)]);
  const { user, refused, misspelt } = shop;
  await page.evaluate(axe.source);
  async function shows(...texts: string[]) {
    for (const text of texts) await sees(page, text);
    expect({ texts, faults: await faultsOf(page) }).toEqual({ texts, faults: [] });
    expect(await page.locator("main").textContent()).not.toContain("plain-key");
  }

  await shows("Filter errors", "it refused a request");
  await link(page, /trigger large/).click();
  await shows("1 event counted as no match", 'text: "Order {% id %}"');

  await page.goto(linkTo(user, "sequence/orders"));
  await link(page, "when data.total > 10 PUT /stock/…/reservations").click();
  await shows("PUT /stock/{% data.sku %}/reservations", "data.reservation =", "fail 404, 410");
  await link(page, "POST /charges").click();
  await link(page, "service/payments").click();
  await shows('OAuth2, as "shop", with the secret payments-client');
  await page.goBack();
  await link(page, "transform tidy").click();
  await link(page, "eventtransform/tidy").click();
  await shows('"specversion": "1.0"', "the sink's answer is discarded");

  await page.goto(linkTo(user, "webhooksource/shop"));
  await shows("/webhooks/api-shop/shop", "shop-signing", "(signature 9, timestamp 1)", "<b>x</b>");

  await page.goto(`${mesh.url}/#/dead/${refused.id}`);
  await shows("/stock/tea%2Fgreen/reservations?page=1", "no such item");
  await page.goto(`${mesh.url}/#/dead/${misspelt.id}`);
  await shows("Expression failed", "it has no value");
  expect(await page.getByRole("region", { name: "Response" }).count()).toBe(0);
  await link(page, "This step's dead letters").click();
  await shows("Expression failed", "Answered 404");
});
