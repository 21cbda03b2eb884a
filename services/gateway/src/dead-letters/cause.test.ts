import fc from "fast-check";
import { expect, test } from "vitest";
import { causeOfResponse } from "./cause.ts";

test.each([
  ["card declined for order 1234", "card declined for order #"],
  ["order-7: balance is -1,200.50", "order-#: balance is #"],
  ['{"error":"declined","requestId":"abc"}', '{"error":"declined","requestId":"#"}'],
  ["no user id=bob, or ann@example.com", "no user id=#, or #"],
  ["charge ch_3MqLiJ2eZvKYlo2C failed, req_xKqPzRtWmB", "charge ch_# failed, req_#"],
  ["locked until Sun, 06 Nov 1994 08:49:37 GMT", "locked until # GMT"],
  ["at 2026-03-01T14:30:00.123Z from 10.0.0.7:8080", "at # from #"],
  ["items [1, 22, 333] are gone", "items [#] are gone"],
  ["com.shop.v1.CardDeclinedException", "com.shop.#.CardDeclinedException"],
  ["ERR_42_CARD_DECLINED, invalid: currency", "ERR_#_CARD_DECLINED, invalid: currency"],
  ["订单123被拒绝", "订单#被拒绝"],
  [" two\r\n\tlines\0\n", "two lines"],
  ["", ""],
])("%j", (response, cause) => {
  expect(causeOfResponse(response)).toBe(cause);
});

test("ids and numbers never part two letters, even in a response that was cut short", () => {
  const value = fc.oneof(
    fc.uuid(),
    fc.integer().map(String),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
    fc.date({ noInvalidDate: true }).map((date) => date.toISOString()),
    fc.ipV4(),
  );
  const response = (id: string) => `order ${id} declined ${"at frame ".repeat(99)}`.slice(0, 768);
  fc.assert(
    fc.property(value, (id) => {
      expect(causeOfResponse(response(id))).toBe(causeOfResponse(response("1")));
    }),
    { seed: 1, numRuns: 1_000 },
  );
});
