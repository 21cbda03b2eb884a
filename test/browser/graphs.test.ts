import type { Locator } from "playwright-core";
import { expect } from "vitest";
import { at, broker, channel, endpoint, parallel, sequence, trigger } from "../harness/index.ts";
import { button, link, linkTo, NARROW, overflowsOf, sees, test } from "./chromium.ts";

const ORDERS = "sequence/orders";

const isOnScreen = (element: Locator) =>
  element.evaluate((shown) => {
    const { top, bottom } = shown.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });

test("a paused branch with no filter shows none, and the flow can be resumed", async ({
  user,
  service,
  open,
}) => {
  const [email, stock] = await Promise.all([service(), service()]);
  const branches = [
    { name: "email", subscriber: at(email) },
    { name: "stock", subscriber: at(stock) },
  ];
  await user.apply(parallel("notify", branches));
  await user.must(["pause", "parallel/notify", "--step", "stock"]);
  await user.send("parallel/notify", "a", "b");

  const page = await open(user.url);
  const card = page.getByRole("article").filter({ hasText: user.namespace });
  await card.getByText("branch stock").waitFor();
  expect(await card.textContent()).not.toContain("filter");
  expect((await user.delivering("Parallel", "notify")).message).toBe("step stock: it is paused");

  await page.goto(linkTo(user, "parallel/notify"));
  await link(page, /Paused stock .* 2 waiting/).waitFor();
  expect(await page.locator("main").textContent()).not.toContain("filter");
  await button(page, "Pause the Parallel").waitFor();
  await button(page, "Resume the Parallel").click();
  await expect.poll(() => stock.ids.toSorted()).toEqual(["a", "b"]);
  await button(page, "Resume the Parallel").waitFor({ state: "detached" });
});

test("kubectl's table shows the pause of a Channel and of a Broker", async ({ user }) => {
  await user.apply(channel("news"), broker("news"));
  for (const kind of ["Channel", "Broker"] as const) {
    const cells = async () => {
      const headers = { accept: "application/json;as=Table;v=v1;g=meta.k8s.io" };
      return (await (await fetch(user.resourceUrl(kind), { headers })).json()).rows[0].cells;
    };
    await user.must(["pause", `${kind}/news`]);
    expect(await cells()).toContain("Paused");
    await user.must(["resume", `${kind}/news`]);
    expect(await cells()).not.toContain("Paused");
  }
});

test("what cannot be paused does not offer it", async ({ user, service, open }) => {
  const payments = await service();
  await user.apply(endpoint("payments", payments), sequence("orders", [{ ref: "payments" }]));
  const page = await open(linkTo(user, "endpoint/payments"));
  await sees(page, payments.url);
  expect(await button(page, /Pause/).count()).toBe(0);

  await page.goto(linkTo(user, "channel/orders-kn-sequence-0"));
  await link(page, ORDERS).waitFor();
  expect(await button(page, /Pause/).count()).toBe(0);
});

test("long names that share a prefix are shown whole", async ({ user, service, open }) => {
  const sink = await service();
  const names = ["eu", "us"].map(
    (zone) => `customer-notifications-order-${zone}-confirmation-emails`,
  );
  await user.apply(broker("hub"), ...names.map((name) => trigger(name, "hub", at(sink))));
  const page = await open(linkTo(user, "broker/hub"));
  await sees(page, names[1]);

  const labels = page.locator(".node.step strong");
  const isClipped = await labels.evaluateAll((all) =>
    all.map((label) => label.scrollWidth > label.clientWidth),
  );
  expect(isClipped).toEqual([false, false]);
  const [first, second] = await Promise.all(names.map((name) => link(page, name).boundingBox()));
  expect(first!.y + first!.height).toBeLessThan(second!.y);
  expect(await overflowsOf(page)).toEqual([]);
});

test("unnamed steps go by their destination, and former ones are marked", async ({
  user,
  service,
  open,
}) => {
  const { url } = await service(({ path }) => (path === "/old" ? 400 : 202));
  const flow = (...paths: string[]) =>
    parallel(
      "notify",
      paths.map((path) => ({ subscriber: { uri: url + path } })),
    );
  await user.apply(flow("/email", "/old"));
  await user.send("parallel/notify", "dead");
  await user.drained("parallel/notify");
  await user.must(["pause", "parallel/notify", "--step", "1"]);
  await user.send("parallel/notify", "waits");
  await user.store(flow("/email"));

  const page = await open(linkTo(user, "parallel/notify"));
  await link(page, /^branch 0 .*\/ ?email/).waitFor();
  await link(page, /^former branch 1 .*\/ ?old/).waitFor();
  await link(page, "Its dead letters").click();
  await page.getByRole("row", { name: /step 1 .*Former .*\/old/ }).waitFor();
});

test("on a phone, a warning leads to a panel that is in view", async ({ user, service, open }) => {
  const sink = await service();
  const steps = ["a", "b", "c", "d", "e", "f", "last"].map((name) => ({ name, ...at(sink) }));
  await user.apply(sequence("orders", steps, { delivery: { retryFor: "1h" } }));
  await user.must(["pause", ORDERS, "--step", "last"]);
  const page = await open(user.url, { viewport: NARROW, hasTouch: true, isMobile: true });
  const card = page.getByRole("article").filter({ hasText: user.namespace });
  const warning = page.getByRole("complementary").getByText("so its events wait");

  await card.getByRole("link", { name: "step last" }).tap();
  await sees(page, /with about 1h( \d+m)? of waits/);
  await expect.poll(() => isOnScreen(warning)).toBe(true);

  await user.must(["pause", ORDERS]);
  await link(page, "Overview").tap();
  await card.getByRole("link", { name: /^Paused it is paused/ }).tap();
  await sees(page, "This Sequence");
  await expect.poll(() => isOnScreen(warning)).toBe(true);
});
