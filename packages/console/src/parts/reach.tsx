import type { Reach } from "@millrace/api";
import type { VNode } from "preact";
import { fullSentence } from "../text/wording.ts";
import { Notice } from "./basics.tsx";

/** Says what a search could not see. */
export function ReachNotices({ reach: { keptSince, off } }: { reach: Reach }): VNode {
  return (
    <>
      {off !== undefined && <Notice tone="warn">{fullSentence(off)}</Notice>}
      {keptSince !== undefined && (
        <Notice tone="plain">
          History reaches back to{" "}
          <time dateTime={keptSince}>{new Date(keptSince).toLocaleString()}</time>. Events that
          finished before then are no longer kept.
        </Notice>
      )}
    </>
  );
}
