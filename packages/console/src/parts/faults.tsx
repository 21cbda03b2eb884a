import type { ResourceStats } from "@millrace/api";
import { explanation } from "@millrace/model";
import { age } from "@millrace/model/text";
import type { VNode } from "preact";
import { serverNow } from "../gateway/clock.ts";
import { faultsOf } from "../health/troubles.ts";
import { counted } from "../text/wording.ts";
import { Ago } from "./basics.tsx";

/** What is wrong, in full, with what to do about it. */
export function Faults({ of }: { of: ResourceStats }): VNode {
  const faults = faultsOf(of, serverNow());
  const earlierErrors = faults.some(({ code }) => code === "filterErrors")
    ? undefined
    : of.filterErrors;
  return (
    <>
      {faults.map(({ tone, label, text, suggestion, since, advice }) => {
        const [lead = "", ...manifest] = explanation({ message: text, suggestion });
        return (
          <div class={`notice ${tone}`}>
            <p>
              <strong>{label}</strong>
              {since && (
                <span title={new Date(since).toLocaleString()}> for {age(since, serverNow())}</span>
              )}
            </p>
            <p>{lead}</p>
            {manifest.length > 0 && <pre>{manifest.map((line) => line.trim()).join("\n")}</pre>}
            {advice && <p>{advice}</p>}
          </div>
        );
      })}
      {earlierErrors && (
        <p class="dim">
          A filter has failed on {counted(earlierErrors.count, "event")}, last{" "}
          <Ago time={earlierErrors.lastTime} />: {earlierErrors.lastMessage}
        </p>
      )}
      {of.lastFailure?.lastFailureTime && (
        <p class="dim">
          <Ago time={of.lastFailure.lastFailureTime} />, {of.lastFailure.message}.
        </p>
      )}
    </>
  );
}
