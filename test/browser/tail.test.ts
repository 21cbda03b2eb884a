import type { Page } from "playwright-core";
import { expect } from "vitest";
import { at, channel, scratchFolder, startUp, subscription, User } from "../harness/index.ts";
import { lastingPort } from "../harness/ports.ts";
import { button, link, linkTo, sees, test } from "./chromium.ts";

const NEWS = "channel/news";

const shows = (page: Page, id: string) =>
  page.getByRole("listitem").filter({ hasText: id }).waitFor();

async function startTail(page: Page) {
  await button(page, "Start the tail").click();
  await sees(page, "Listening.");
}

test("the tail and the form are still there after Back", async ({ user, service, open }) => {
  await user.apply(channel("news"), subscription("reader", "news", at(await service())));
  const page = await open(linkTo(user, NEWS, "/events"));
  await startTail(page);
  await page.getByLabel("Type").fill("news.flash");
  await page.getByLabel("Data").fill("[1]");
  await button(page, "Send").click();
  await shows(page, "news.flash");

  await link(page, "Follow its run").click();
  await page.getByRole("list", { name: "Deliveries" }).waitFor();
  await user.send(NEWS, "meanwhile");
  await page.goBack();
  await Promise.all([shows(page, "news.flash"), shows(page, "meanwhile")]);
  expect(await page.getByLabel("Type").inputValue()).toBe("news.flash");
  expect(await page.getByLabel("Data").inputValue()).toBe("[1]");

  await button(page, "Stop the tail").click();
  await page.getByText("Listening.").waitFor({ state: "detached" });
});

test("a restart leaves the tail running, and no error behind", async ({ defer, service, open }) => {
  const args = ["--port", String(await lastingPort()), "--data", await scratchFolder(defer)];
  const first = await startUp(defer, args);
  const user = new User(first.url);
  await user.apply(channel("news"), subscription("reader", "news", at(await service())));
  const page = await open(linkTo(user, NEWS, "/events"));
  await startTail(page);

  await first.process.stop();
  await Promise.all([sees(page, "The tail keeps trying"), sees(page, "Lost the server")]);
  await button(page, "Send").click();
  await page.getByRole("alert").filter({ hasText: "Cannot reach" }).waitFor();

  await startUp(defer, args);
  await Promise.all([sees(page, "Listening."), sees(page, "may have missed events")]);
  await user.send(NEWS, "afterwards");
  await shows(page, "afterwards");
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
});

test("warnings go when a resource is applied, and when it gets a reader", async ({
  user,
  service,
  open,
}) => {
  const page = await open(linkTo(user, NEWS, "/events"));
  await button(page, "Start the tail").click();
  await button(page, "Send").click();
  await expect.poll(() => page.getByRole("alert").count()).toBe(2);

  await user.apply(channel("news"));
  await sees(page, "Nothing subscribes to it");
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
  await user.apply(subscription("reader", "news", at(await service())));
  await page.getByText("Nothing subscribes to it").waitFor({ state: "detached" });
  await sees(page, "Listening.");
  await user.send(NEWS, "first");
  await shows(page, "first");
});

test("tails in seven tabs leave the page working", async ({ user, service, open }) => {
  await user.apply(channel("news"), subscription("reader", "news", at(await service())));
  const oldest = await open(linkTo(user, NEWS, "/events"));
  await startTail(oldest);
  let newest = oldest;
  for (let tab = 1; tab < 7; tab++) {
    newest = await oldest.context().newPage();
    await newest.goto(oldest.url());
    await startTail(newest);
  }
  await sees(oldest, "Stopped for a newer tail");
  await button(oldest, "Send").click();
  await shows(newest, "dev.millrace.test");
});
