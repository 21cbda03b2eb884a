import { ApiError } from "@millrace/api";
import type { Addressable } from "@millrace/model";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { isJson, writeEvent } from "../event-data/event-json.ts";
import { jsonFault, looksLikeJson } from "../event-data/json-errors.ts";
import { serverNow } from "../gateway/clock.ts";
import { useTask } from "../gateway/task.ts";
import { hrefOf, pathOf } from "../navigation/hash-route.ts";
import { useRetainedState } from "../state/retained-state.ts";
import { dataFlag, named } from "../text/commands.ts";
import { Action, Notice, TaskStatus } from "./basics.tsx";
import { TokenForm } from "./token-form.tsx";

type Outcome =
  | { readonly kind: "accepted"; readonly id: string; readonly run?: string }
  | { readonly kind: "locked" };

export function Send({ to, isReady }: { to: Addressable; isReady: boolean }): VNode {
  const [type, setType] = useRetainedState(`type ${pathOf(to)}`, "dev.millrace.test");
  const [subject, setSubject] = useRetainedState(`subject ${pathOf(to)}`, "");
  const [data, setData] = useRetainedState(`data ${pathOf(to)}`, '{"test": true}');
  const task = useTask<Outcome>();
  // A refusal no longer applies once the event is edited or the resource's readiness changes.
  useEffect(task.forgetFailure, [type, subject, data, isReady]);

  const send = (): void =>
    task.run(async (client) => {
      const id = newId();
      const time = new Date(serverNow()).toISOString();
      const attributes = { specversion: "1.0", id, source: "millrace/console", type, time };
      try {
        const { run } = await client.publish(to, [
          writeEvent({ ...attributes, ...(subject && { subject }) }, data),
        ]);
        return { kind: "accepted", id, run };
      } catch (error) {
        if (error instanceof ApiError && error.code === 401) return { kind: "locked" };
        throw error;
      }
    });
  const submit = (event: Event): void => {
    event.preventDefault();
    send();
  };
  const fault = looksLikeJson(data) ? jsonFault(data) : undefined;
  const words = [
    "send",
    ...named(to),
    "--type",
    type,
    ...(subject ? ["--attr", `subject=${subject}`] : []),
    ...(data ? dataFlag(data) : []),
  ];

  return (
    <section class="card stack">
      <h2>Send a test event</h2>
      <p class="dim">It is a real event: your services will be called.</p>
      <form class="stack" onSubmit={submit}>
        <label>
          Type
          <input required value={type} onInput={(event) => setType(event.currentTarget.value)} />
        </label>
        <label>
          Subject, if any
          <input value={subject} onInput={(event) => setSubject(event.currentTarget.value)} />
        </label>
        <label>
          Data
          <textarea
            rows={4}
            spellcheck={false}
            value={data}
            onInput={(event) => setData(event.currentTarget.value)}
          />
        </label>
        {fault && <Notice tone="warn">{fault} As it is, it would go as plain text.</Notice>}
        {!fault && data !== "" && !isJson(data) && (
          <p class="dim">This is not JSON, so it goes as text.</p>
        )}
        <Action words={words} isPrimary={!fault} isBusy={task.isRunning}>
          {fault ? "Send as text" : "Send"}
        </Action>
      </form>
      <TaskStatus task={task} doing="Sending" />
      {task.result?.kind === "accepted" && (
        <Notice tone="good">
          Accepted as {task.result.id}.{" "}
          {task.result.run && (
            <a href={hrefOf({ view: "run", run: task.result.run })}>Follow its run</a>
          )}
        </Notice>
      )}
      {task.result?.kind === "locked" && (
        <>
          <Notice tone="warn">
            Sending needs <code>MILLRACE_PUBLISH_TOKEN</code>, or the admin's token.
          </Notice>
          <TokenForm name="publishToken" label="Publish token" verb="Send with it" onKept={send} />
        </>
      )}
    </section>
  );
}

/** `randomUUID` is missing from a page that is served over plain HTTP. */
function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return `test-${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}
