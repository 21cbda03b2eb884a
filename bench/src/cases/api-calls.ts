/** What templates and webhooks cost, beside the same work without them. */

import { channel, type Flow, githubWebhook, oneStep } from "../contenders/flows.ts";
import { intakeLoad } from "../load/loads.ts";
import { API_PATH } from "../load/subscriber.ts";
import { type ContenderSpec, type Context, compare } from "../measure/comparison.ts";
import type { Findings } from "../report/results.ts";
import { thisBuildAlone } from "./each-build.ts";

const INTAKE_EVENTS = 8_000;

function contender(name: string, flow: Flow, form: ContenderSpec["form"]): ContenderSpec {
  return { name, relay: { sync: "always", flow }, form };
}

export function templates(context: Context): Promise<Findings> {
  const apiCall = (name: string, json: object): ContenderSpec => {
    const request = { method: "PUT", path: `${API_PATH}{% id %}`, json };
    return contender(name, oneStep({ request, result: "reservation" }), "json");
  };
  const plain = contender("plain step", oneStep({}), "json");
  const paths = apiCall("paths", { email: "{% data.customer.email %}", items: "{% data.items %}" });
  const calculated = apiCall("a calculation", {
    email: "{% data.customer.email %}",
    cents: "{% data.total * 100 %}",
  });
  const target = { is: "at least", bound: 0.6 } as const;
  return compare(thisBuildAlone(context), {
    contenders: [plain, paths, calculated],
    figureSpecs: [paths, calculated].map((of) => ({ of, to: plain, target })),
    notes: ["A calculation needs the evaluator's process, whose CPU time is not in the table."],
  });
}

export function webhooks(context: Context): Promise<Findings> {
  const intakeOf = (spec: ContenderSpec): ContenderSpec => ({
    ...spec,
    name: `${spec.name}, intake alone`,
    async load({ relay, loadTarget }) {
      await relay.setPaused?.(true);
      return intakeLoad(loadTarget, INTAKE_EVENTS, async () => relay.setPaused?.(false));
    },
  });
  const plain = contender("CloudEvents", channel(1), "json");
  const signed = contender("GitHub webhooks", githubWebhook(), "webhook");
  const target = { is: "at least", bound: 0.7 } as const;
  const figureSpecs = [
    { of: signed, to: plain, target },
    { of: intakeOf(signed), to: intakeOf(plain), target },
  ];
  return compare(thisBuildAlone(context), {
    contenders: figureSpecs.flatMap(({ of, to }) => [to, of]),
    figureSpecs,
  });
}
