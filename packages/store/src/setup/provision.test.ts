import { expect, test } from "vitest";
import { checkServer } from "./provision.ts";

test.each(["2.10.27", "2.10.29", "2.11.0", "2.15.0-dev", "3.0.0"])(
  "nats-server %s will do",
  (version) => {
    expect(() => checkServer(version)).not.toThrow();
  },
);

test.each(["2.10.26", "2.9.99", "1.99.99"])("nats-server %s is too old", (version) => {
  expect(() => checkServer(version)).toThrow("use 2.10.27 or later");
});
