import { expect } from "vitest";
import type { Support } from "./history.ts";
import type { Answer, Call, Service } from "./service.ts";
import type { User } from "./user.ts";

export const json = (body: unknown, status = 200): Answer => ({
  status,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});

export const dataOf = ({ body }: Call) => JSON.parse(body.toString());

export const pathsOf = ({ calls }: Service) => calls.map(({ path }) => path);

export const keysOf = (calls: Call[]) => calls.map(({ headers }) => headers["idempotency-key"]);

/** Waits until `target` holds this many scheduled events, and has no other work. */
export function untilScheduled(support: Support, target: string, scheduled: number) {
  return expect
    .poll(() => support.api.summary(support.nameOf(target)))
    .toMatchObject({ backlog: 0, scheduled });
}

/** Waits until the namespace has this many dead letters, and returns them. */
export async function untilLetters(user: User, count: number) {
  await expect.poll(async () => (await user.deadLetters()).length).toBe(count);
  return user.deadLetters();
}
