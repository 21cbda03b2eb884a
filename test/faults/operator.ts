import { expect } from "vitest";
import { request } from "../harness/control.ts";
import { User } from "../harness/index.ts";
import { brokerOf, FIRST_EDIT, flowOf, nextEdit } from "./manifests.ts";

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
    apply() {
      const stdin = JSON.stringify([flowOf(subscribersUrl, edit), ...brokerOf(subscribersUrl)]);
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

    async deadEvents() {
      const listed = await user().must(["dead", "list", "--all", "-o", "json"], { command });
      return new Set<number>(JSON.parse(listed).map(({ event }) => Number(event.id)));
    },
  };
}
