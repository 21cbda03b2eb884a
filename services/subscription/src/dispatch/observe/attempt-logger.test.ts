import { expect, test } from "vitest";
import { attemptLogger } from "./attempt-logger.ts";

const SHAPE = { kind: "route", subscriber: { kind: "transform", name: "shape" } };

test.for([
  [{}, {}, "subscription/s: a passed on"],
  [{ flow: "sequence/orders", step: "charge" }, {}, "sequence/orders charge: a passed on"],
  [{ flow: "webhooksource/stripe" }, {}, "webhooksource/stripe: a passed on"],
  [{ flow: "pingsource/tick" }, {}, "pingsource/tick: a passed on"],
  [{ action: { kind: "listen" } }, {}, "subscription/s: a heard"],
  [
    { action: SHAPE },
    { endedEarly: true },
    'subscription/s: a goes no further: the value of eventtransform/shape had no "specversion", so it was no CloudEvent',
  ],
] as const)("an attempt under %j is logged", ([given, outcome, expected]) => {
  const policy = { action: SHAPE, ...given };
  const lines: string[] = [];
  const write = (_fields: object, line: string) => lines.push(line);
  const subscription = { kind: "Subscription", namespace: "shop", name: "s" };
  const info = { subscription, policy, event: { attributes: new Map([["id", "a"]]) }, attempt: 1 };

  const observe = attemptLogger({ info: write, warn: write } as never);
  observe(info as never).end({ kind: "accepted", ...outcome });

  expect(lines).toEqual([expected]);
});
