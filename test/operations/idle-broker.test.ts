import { expect } from "vitest";
import { broker, millrace, test, trigger } from "../harness/index.ts";

const stdinOf = (...manifests) => ({ stdin: JSON.stringify(manifests) });
const reader = trigger("t", "used", { ref: "api" });

test("validate warns of a Broker that no Trigger in the files names", async () => {
  const files = stdinOf(broker("used"), broker("idle"), reader);

  expect(await millrace(["validate", "-f", "-"], files)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(
      /^<stdin>:1:\d+: warning: broker\/idle has no Trigger in these files.*\n$/,
    ),
  });
});

test("apply counts the Triggers that are stored", async ({ user }) => {
  await user.store(reader);

  const files = stdinOf(broker("used"), broker("idle"));

  expect(await user.cli(["apply", "-f", "-"], files)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^<stdin>:1:\d+: warning: broker\/idle has no Trigger;.*\n$/),
  });
});
