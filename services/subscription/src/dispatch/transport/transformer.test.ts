import { createEvent, NO_LIMITS } from "@millrace/events";
import type { EvaluationRequest, Evaluator } from "@millrace/expressions";
import type { TransformTarget } from "@millrace/model";
import { expect, test } from "vitest";
import { ignoringBody, type SendRequest } from "./send.ts";
import { Transformer } from "./transformer.ts";

const TARGET: TransformTarget = {
  kind: "transform",
  namespace: "shop",
  name: "tidy",
  expression: "data",
  sink: { kind: "http", url: "http://sink.test" },
  reply: { jsonata: { expression: "data" } },
};

/** Sends one event through the transform, for a Subscription that is paused at the given stage. */
async function transform(pausedDuring?: "evaluation" | "call") {
  const evaluations: EvaluationRequest[] = [];
  let [calls, isPaused] = [0, false];
  const evaluator: Pick<Evaluator, "evaluate"> = {
    evaluate({ render }, request) {
      evaluations.push(request);
      isPaused ||= pausedDuring === "evaluation";
      return Promise.resolve({ kind: "evaluated", result: render([{ json: "{}" }]) });
    },
  };
  const callSink = () => {
    calls++;
    isPaused ||= pausedDuring === "call";
    const answer = { status: 200, headers: [], body: Buffer.from("{}"), truncated: false };
    const response = { kind: "response", transport: "http", ...answer } as const;
    return Promise.resolve({ kind: "accepted", response } as const);
  };
  const request: Partial<SendRequest> = {
    event: createEvent({ id: "e" }),
    credentials: new Map(),
    owner: "subscription-uid",
    isOutdated: () => false,
    isPermitted: () => !isPaused,
  };
  const transformer = new Transformer(evaluator, () => NO_LIMITS, callSink);
  const { kind } = await transformer.send(TARGET, request as SendRequest, ignoringBody("shop"));
  return { kind, calls, evaluations };
}

test("a transform's expressions belong to the Subscription that uses it", async () => {
  const { evaluations } = await transform();
  expect(evaluations.map(({ owner }) => owner)).toEqual(["subscription-uid", "subscription-uid"]);
});

test("a pause during the evaluation keeps the sink from being called", async () => {
  const { kind, calls, evaluations } = await transform("evaluation");
  expect([kind, calls, evaluations[0].isWanted?.()]).toEqual(["interrupted", 0, false]);
});

test("a pause during the sink's call lets the delivery finish", async () => {
  const { kind, calls, evaluations } = await transform("call");
  expect([kind, calls, evaluations[1].isWanted]).toEqual(["accepted", 1, undefined]);
});
