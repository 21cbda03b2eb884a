import { expect, test } from "vitest";
import { serviceUrlTemplate } from "./address-values.ts";

test.each(["http://{name}:8080", "https://{name}.{namespace}.internal/", "http://[::1]/{name}"])(
  "%s is a template",
  (text) => expect(serviceUrlTemplate(text)).toBe(text),
);

test.each([
  ["{name}:8080", /an http or https URL/],
  ["nats:{name}", /an http or https URL/],
  ["http:///{name}", /an http or https URL/],
  ["http://localhost:{name}", /an http or https URL/],
  ["http://{name}/a b", /an http or https URL/],
  ["http://{Name}", /only placeholders/],
  ["http://{name", /only placeholders/],
  ["http://${name}", /only placeholders/],
  ["http://ann:hunter2@{name}", /cannot hold a password/],
])("%s is refused", (text, want) => {
  expect(() => serviceUrlTemplate(text)).toThrow(want);
});
