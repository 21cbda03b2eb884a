import { ANONYMOUS_NAME } from "@millrace/api";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { identity } from "../gateway/identity.ts";
import { useRead } from "../gateway/polling.ts";
import { connection, signOut } from "../gateway/session.ts";
import { useCell } from "../state/cell.ts";
import { Heading, Loading } from "./basics.tsx";

/** Says who is signed in. Where the gateway asks for no token, nobody is. */
export function Account(): VNode | null {
  const caller = useCell(identity);
  if (caller === undefined || caller.name === ANONYMOUS_NAME) return null;
  const { name, role, namespaces } = caller;
  return (
    <div class="account" role="group" aria-label="Signed in">
      <span>
        <strong>{name}</strong>{" "}
        <span class="dim">
          · {role}
          {namespaces && ` in ${namespaces.join(", ")}`}
        </span>
      </span>
      <button type="button" class="button" onClick={signOut}>
        Sign out
      </button>
    </div>
  );
}

/**
 * Shows its children once it is known that the token may read. A role can be edited at any time, so
 * it asks again on each new page, after each action, and when a lost gateway is back.
 */
export function ForReaders(props: { page: string; children: ComponentChildren }): VNode {
  const [outages, setOutages] = useState(0);
  const isLost = useCell(connection).state === "lost";
  useEffect(() => (isLost ? () => setOutages((count) => count + 1) : undefined), [isLost]);

  const reading = useRead((client) => client.whoami(), `${props.page} ${outages}`);
  useLayoutEffect(() => identity.set(reading.value), [reading.value]);
  useLayoutEffect(() => () => identity.set(undefined), []);

  const caller = useCell(identity);
  if (caller === undefined) return <Loading reading={reading} />;
  if (caller.rights.includes("read")) return <>{props.children}</>;
  return (
    <section class="card narrow">
      <Heading title="This token can only send events" />
      <p>Sign out, and enter a token whose role is read, operate or admin.</p>
    </section>
  );
}
