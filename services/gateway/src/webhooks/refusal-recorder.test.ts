import { expect, test } from "vitest";
import { RefusalRecorder } from "./refusal-recorder.ts";

test("a refusal is logged once for each source and cause", async () => {
  const lines: string[] = [];
  const log = { warn: (_fields: object, line: string) => lines.push(line), debug: () => {} };
  const recorder = new RefusalRecorder({ log, store: { connected: false } } as never);
  const [repo, shop] = ["repo", "shop"].map(
    (name) => ({ kind: "WebhookSource", metadata: { name, uid: name } }) as never,
  );

  recorder.record(repo, "signature");
  recorder.record(repo, "signature");
  recorder.record(repo, "secret");
  recorder.record(shop, "signature");
  await recorder.stop();

  expect(lines).toEqual([
    "webhooksource/repo refused a request: the signature or token does not match the secret",
    "webhooksource/repo refused a request: the gateway cannot read the source's secret",
    "webhooksource/shop refused a request: the signature or token does not match the secret",
  ]);
});
