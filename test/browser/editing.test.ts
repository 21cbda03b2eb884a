import type { Page } from "playwright-core";
import { expect } from "vitest";
import { at, eventHeaders, sequence, type Service, type User } from "../harness/index.ts";
import { button, linkTo, NARROW, overflowsOf, sees, test } from "./chromium.ts";

const ORDERS = "sequence/orders";
const EVERY_BYTE = String.fromCharCode(...Array.from({ length: 256 }, (_, value) => value));

const refusingOnce = ({ attempt }) => (attempt > 1 ? 202 : 422);

/** Makes a dead letter of this data, and returns the link of its page. */
async function deadLetterOf(user: User, step: Service, type: string, data: string | Buffer) {
  await user.apply(sequence("orders", [{ name: "charge", ...at(step) }]));
  await user.post(ORDERS, { ...eventHeaders("order"), "content-type": type }, data);
  await user.drained(ORDERS);
  const [{ id }] = await user.deadLetters();
  return `${user.url}/#/dead/${id}`;
}

/** Selects a word and types over it, as a person does. */
async function typeOver(page: Page, word: string, replacement: string) {
  await page.getByLabel("Data to send").evaluate((field: HTMLTextAreaElement, wanted) => {
    const start = field.value.indexOf(wanted);
    field.focus();
    field.setSelectionRange(start, start + wanted.length);
  }, word);
  await page.keyboard.type(replacement);
}

test.for([
  ["every byte value", "application/protobuf", `${EVERY_BYTE}EURO${EVERY_BYTE}`],
  ["every byte value under a text type", "text/plain", `${EVERY_BYTE}EURO${EVERY_BYTE}`],
  ["a protobuf that is valid UTF-8", "application/protobuf", "\n\x04EURO\x10\r\x1a\x02\r\n"],
  ["CRLF", "text/csv", "id,currency\r\n7,EURO\r\n8,\xc2\xa3\r\n"],
  ["mixed line breaks and a byte order mark", "text/csv", '\xef\xbb\xbf"a\nb",EURO\r\nc\r'],
  ["JSON with CRLF", "application/json", '{\r\n\t"a": "\\\\r",\r\n\t"b": "EURO"\r\n}\r\n'],
])("an edit changes no other byte: %s", async ([, type, bytes], { user, service, open }) => {
  const step = await service(refusingOnce);
  const page = await open(await deadLetterOf(user, step, type, Buffer.from(bytes, "latin1")));
  const shown = await page.getByRole("region", { name: "Data" }).textContent();
  expect(shown).not.toMatch(/(?![\t\n])[\p{Cc}\ufffd]/u);

  await typeOver(page, "EURO", "EUR");
  await button(page, "Preview the replay").click();
  await button(page, "Replay 1 dead letter").click();
  await expect.poll(() => step.calls).toHaveLength(2);
  expect(step.calls[1].body.toString("latin1")).toBe(bytes.replace("EURO", "EUR"));
  expect(step.calls[1].headers["content-type"]).toBe(type);
});

test("a bad escape stops the replay, and a new length is pointed out", async ({
  user,
  service,
  open,
}) => {
  const step = await service(refusingOnce);
  const page = await open(await deadLetterOf(user, step, "application/protobuf", "\n\x04EURO"));
  await typeOver(page, "EURO", "\\xZ");
  await sees(page, "The backslash at line 1, column 9 begins no escape");
  expect(await button(page, "Preview the replay").count()).toBe(0);
  await typeOver(page, "\\xZ", "EUR");
  await sees(page, "It was 6 bytes, and is now 5");
});

test("broken JSON gets a warning with its position", async ({ user, service, open }) => {
  const step = await service(refusingOnce);
  const page = await open(await deadLetterOf(user, step, "application/json", '{"a":1}'));
  await typeOver(page, "1", "1,");
  await page.getByRole("alert").filter({ hasText: "at line 1, column 8" }).waitFor();

  await page.goto(linkTo(user, ORDERS, "/events"));
  await button(page, "Send").waitFor();
  await page.getByLabel("Data").fill('{"a":1,}');
  await page.getByRole("status").filter({ hasText: "JSON: at line 1, column 8" }).waitFor();
  await button(page, "Send as text").click();
  await expect.poll(() => step.calls[1]?.headers["content-type"]).toMatch(/^text\/plain/);
});

test("a letter of 500 KB scrolls in a box", async ({ user, service, open }) => {
  const data = JSON.stringify(Array.from({ length: 50_000 }, (_, index) => 1e8 + index));
  const step = await service(refusingOnce);
  const page = await open(await deadLetterOf(user, step, "application/json", data), {
    viewport: NARROW,
  });
  const box = page.getByRole("region", { name: "Data" });
  await box.press("PageDown");
  await expect.poll(() => box.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(0);
  expect(await page.evaluate(() => document.body.scrollHeight)).toBeLessThan(3 * NARROW.height);
  expect(await overflowsOf(page)).toEqual([]);
});
