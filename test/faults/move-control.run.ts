import { expect } from "vitest";
import { test } from "../harness/index.ts";
import { patchedBuild } from "./patched-build.ts";
import { USUAL } from "./plan.ts";
import { faultRun } from "./run.ts";

// This control mostly waits for timeouts. In a file of its own, it does so beside the others.
test("control: removing a scheduled event before it is stored back loses runs", async ({
  defer,
}) => {
  const storing = "const results = await Promise.all(kept.map(";
  const removing = "await this.#remove(step.channelUid, kept);";
  const report = await faultRun(defer, {
    ...USUAL,
    nodes: 1,
    name: "removing-early",
    command: await patchedBuild(defer, storing, removing + storing),
    kinds: ["kill the dispatchers in a move"],
    faults: 1,
    events: 20,
  });

  expect(report.ordersLost).toBeGreaterThan(0);
});
