import { expect, test } from "vitest";
import { resolveCredentials } from "./credentials.ts";

const REFUSED = { message: expect.stringContaining('must be "whsec_" and then base64') };

test.for([
  ["whsec_YWI=", { signingKeys: [Buffer.from("ab")], secrets: [["signing", "YWI="]] }],
  ["whsec_YWI", { signingKeys: [Buffer.from("ab")] }],
  // The first release took base64 with spare bits or wrong padding.
  ["whsec_YWJ==", { signingKeys: [Buffer.from("ab")] }],
  ["YWI=", REFUSED],
  ["whsec_YWI=\nwhsec_", REFUSED],
] as const)("the signing secret %j is read as it was released", async ([value, outcome]) => {
  const target = { kind: "http", url: "http://api.test", signingSecret: "signing" } as const;
  const secrets = { read: () => Promise.resolve({ value }) };

  expect(await resolveCredentials(target, { secrets } as never)).toMatchObject(outcome);
});
