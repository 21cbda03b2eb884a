import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { expect } from "vitest";
import { type Defer, test as base, type User } from "../harness/index.ts";

export const WIDE = { width: 1280, height: 800 };
export const NARROW = { width: 375, height: 740 };

function findChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (found) return found;
  throw new Error("this needs Chromium: `apt-get install chromium`, or name one in CHROMIUM");
}

/** Playwright's own flags already keep it from calling home. */
const launch = () =>
  chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });

/** A tab whose test fails on a script error, a breach of the page's policy or an outside request. */
async function openTab(
  browser: Browser,
  defer: Defer,
  url: string,
  options: BrowserContextOptions,
) {
  const context = await browser.newContext({ viewport: WIDE, ...options });
  context.setDefaultTimeout(30_000);
  const page = await context.newPage();
  const offences: string[] = [];
  page.on("pageerror", (error) => offences.push(String(error.stack)));
  page.on("console", (message) => {
    if (/Content.Security.Policy|Trusted/i.test(message.text())) offences.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) offences.push(request.url());
  });
  defer(async () => {
    await context.close();
    expect(offences).toEqual([]);
  });
  await page.goto(url);
  return page;
}

interface Fixtures {
  browser: Browser;
  open: (url: string, options?: BrowserContextOptions) => Promise<Page>;
}

/* oxlint-disable no-empty-pattern -- vitest reads a fixture's needs from this pattern */
export const test = base.extend<Fixtures>({
  browser: [
    async ({}, use) => {
      const browser = await launch();
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],
  open: ({ browser, defer }, use) =>
    use((url, options = {}) => openTab(browser, defer, url, options)),
});

/** The link of a resource's view. `target` is spelled as on the command line. */
export const linkTo = ({ url, namespace }: User, target: string, rest = "") =>
  `${url}/#/${target.replace("/", `s/${namespace}/`)}${rest}`;

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true });

export const link = (page: Page, name: string | RegExp) => page.getByRole("link", { name });

export const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

/** What sticks out of the window, or out of the box that should hold it. */
export const overflowsOf = (page: Page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, .bar, .bar nav, .card, .node, .figures span, .command")]
      .filter(
        (box) =>
          box.scrollWidth > box.clientWidth + 1 ||
          (box.matches(".node") && box.scrollHeight > box.clientHeight + 1),
      )
      .map((box) => box.outerHTML.slice(0, 120)),
  );
