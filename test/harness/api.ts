import { expect } from "vitest";
import type { Answer, Call } from "./service.ts";
import { eventHeaders, type User } from "./user.ts";

/** An answer of a JSON API. A string is sent as it is. */
export const json = (body: unknown, status = 200, headers = {}): Answer => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: typeof body === "string" ? body : JSON.stringify(body),
});

export const bodiesOf = ({ calls }: { calls: Call[] }) => calls.map(({ body }) => body.toString());

/** Sends one event with this data. A string is sent as it is. */
export async function sendData(
  user: User,
  target: string,
  id: string,
  data: unknown,
  headers = {},
) {
  const body = typeof data === "string" ? data : JSON.stringify(data);
  expect(await user.post(target, { ...eventHeaders(id), ...headers }, body)).toMatchObject({
    status: 202,
  });
}
