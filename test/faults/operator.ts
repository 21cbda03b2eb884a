import { expect } from "vitest";
import { request } from "../harness/control.ts";
import { Support } from "../harness/history.ts";
import { User } from "../harness/index.ts";
import { brokerOf, FIRST_EDIT, flowOf, nextEdit } from "./manifests.ts";
import type { OrderLetter } from "./orders/record.ts";

const PATIENT = { timeout: 180_000, interval: 100 };

/** Applies, edits and inspects the resources, with the command of the build that is under test. */
export function operatorOf(
  gateway: (pick: number) => string,
  subscribersUrl: string,
  command?: string,
) {
  let edit = FIRST_EDIT;
  let requests = 0;
  const user = () => new User(gateway(requests++));

  return {
    apply(more: object[]) {
      const stdin = JSON.stringify([
        flowOf(subscribersUrl, edit),
        ...brokerOf(subscribersUrl),
        ...more,
      ]);
      return user().must(["apply", "-f", "-", "--wait", "--timeout", "3m"], { command, stdin });
    },

    edit: async (pick: number) => {
      edit = nextEdit(edit, pick);
      const flow = flowOf(subscribersUrl, edit);
      const put = () => request("PUT", user().resourceUrl("Sequence", "flow"), flow);
      await expect.poll(async () => (await put()).status, PATIENT).toBe(200);
    },

    describe: async (target: string) => {
      const { stdout, stderr } = await user().cli(["describe", target], { command });
      return stdout + stderr;
    },

    /** Resolves to the order flow's counts as text, unless it has nothing left to do. */
    ordersUnderWay: async () => {
      const name = { kind: "Sequence", namespace: "default", name: "orders" } as const;
      const summarise = async () => {
        const { backlog, scheduled } = await new Support(user()).api.summary(name);
        return backlog === 0 && scheduled === 0 ? [] : [JSON.stringify({ backlog, scheduled })];
      };
      return summarise().catch((error) => [String(error)]);
    },

    /** The dead letters, by the id of their event. */
    async deadLetters() {
      const listed = await user().must(["dead", "list", "--all", "-o", "json"], { command });
      const letters = new Map<string, OrderLetter[]>();
      for (const { event, reason, undo } of JSON.parse(listed)) {
        letters.set(event.id, [...(letters.get(event.id) ?? []), { reason, undo }]);
      }
      return letters;
    },
  };
}
