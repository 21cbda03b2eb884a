import { expect, test } from "vitest";
import { isSecretName } from "./secret-name.ts";

test.each(["token", "charge-token", "API_KEY", "tls.key", "a..b", "7", "a".repeat(253)])(
  "%s is a secret's name",
  (name) => expect(isSecretName(name)).toBe(true),
);

test.each(["", ".", "..", ".env", "../a", "a/b", "/a", "a\\b", "C:a", "a\n", "a\0", "é"])(
  "%j is not",
  (name) => expect(isSecretName(name)).toBe(false),
);
