import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { serverNow } from "../gateway/clock.ts";
import type { Reading } from "../gateway/polling.ts";
import { SERVER } from "../gateway/session.ts";
import type { TaskState } from "../gateway/task.ts";
import type { State, Tone } from "../health/troubles.ts";
import { commandLine, type Words } from "../text/commands.ts";
import { ago, formatCount, sentence } from "../text/wording.ts";

interface Parent {
  readonly children?: ComponentChildren;
}

export function Heading(props: Parent & { title: string; above?: ComponentChildren }): VNode {
  const { title, above, children } = props;
  useEffect(() => {
    document.title = `${title} · Millrace`;
  }, [title]);
  return (
    <div class="heading">
      {above && <p class="above">{above}</p>}
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function Pill({ state }: { state: State }): VNode {
  return <span class={`pill ${state.tone}`}>{state.label}</span>;
}

export function Notice({ tone, children }: Parent & { tone: Tone }): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Empty({ title, children }: Parent & { title: string }): VNode {
  return (
    <section class="card empty">
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** The placeholder for a value that has not arrived, or the reason why the gateway refused it. */
export function Loading({ reading: { refusal } }: { reading: Reading<unknown> }): VNode {
  return refusal ? <Notice tone="bad">{sentence(refusal)}</Notice> : <p class="dim">Loading…</p>;
}

export function Ago({ time }: { time: string }): VNode {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(time)}
    </time>
  );
}

const TIME_OF_DAY = new Intl.DateTimeFormat(undefined, {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
  hourCycle: "h23",
});

/** A time to the millisecond, with its date unless that is today. */
export function Moment({ time }: { time: string }): VNode {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date(serverNow()).toDateString();
  return (
    <time dateTime={time} title={date.toLocaleString()}>
      {!isToday && `${date.toLocaleDateString()} `}
      {TIME_OF_DAY.format(date)}
    </time>
  );
}

/** Breaks its lines after a slash, if it can. */
export function BreakAtSlashes({ text }: { text: string }): VNode {
  return (
    <>
      {text.split(/(?<=\/)(?!\/)/).flatMap((part, index) => (index > 0 ? [<wbr />, part] : part))}
    </>
  );
}

export function Address({ text }: { text: string }): VNode {
  return (
    <code>
      <BreakAtSlashes text={text} />
    </code>
  );
}

/** Text of any length, in a box that scrolls. It takes the focus, so that keys can scroll it. */
export function TextBox({ label, text }: { label: string; text: string }): VNode {
  return (
    <pre class="scrolling" role="region" aria-label={label} tabIndex={0}>
      {text}
    </pre>
  );
}

export type Fact = readonly [label: string, value: ComponentChildren];

/** A list of labels and values. A fact without a value is left out. */
export function Facts({ facts }: { facts: readonly Fact[] }): VNode {
  const given = facts.filter(([, value]) => value !== undefined && value !== false);
  return (
    <dl class="facts">
      {given.map(([label, value]) => (
        <>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </>
      ))}
    </dl>
  );
}

/** The command that does what the button beside it does. */
export function Command({ words }: { words: Words }): VNode {
  const line = commandLine(words, SERVER);
  const [copied, setCopied] = useState<string>();
  const copy = (): void => void navigator.clipboard.writeText(line).then(() => setCopied(line));
  return (
    <div class="command">
      <code>
        {line.split(/(?<= )(?=-)/).map((part) => (
          <span>{part}</span>
        ))}
      </code>
      {isSecureContext && (
        <button type="button" onClick={copy}>
          {copied === line ? "Copied" : "Copy"}
        </button>
      )}
    </div>
  );
}

interface ActionProps extends Parent {
  readonly words: Words;
  readonly isPrimary?: boolean;
  readonly isBusy?: boolean;
  /** The action changes nothing, so a quick second press is allowed. */
  readonly isRepeatable?: boolean;
  /** Without it, the button submits its form. */
  readonly onClick?: () => void;
}

/**
 * The gateway can answer before the second click of a double click. So a button ignores presses
 * until this long after the last one, which also turns a key that is held down into one action.
 */
const COOLDOWN_MS = 800;

export function Action(props: ActionProps): VNode {
  const { words, isPrimary, isBusy, isRepeatable, onClick, children } = props;
  const [isCoolingDown, setCoolingDown] = useState(false);
  const cooldown = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  // Enter in a field clicks its form's button, and so comes here too.
  const press = (event: MouseEvent): void => {
    if (isBusy || cooldown.current !== undefined) event.preventDefault();
    else onClick?.();
    if (isRepeatable) return;
    clearTimeout(cooldown.current);
    setCoolingDown(true);
    cooldown.current = setTimeout(() => {
      cooldown.current = undefined;
      setCoolingDown(false);
    }, COOLDOWN_MS);
  };

  // A disabled button would lose the keyboard's focus.
  return (
    <div class="action">
      <button
        type={onClick ? "button" : "submit"}
        class={isPrimary ? "button primary" : "button"}
        aria-disabled={isBusy === true || isCoolingDown}
        onClick={press}
      >
        {children}
      </button>
      <Command words={words} />
    </div>
  );
}

/** How far a task has come, or why it failed. */
export function TaskStatus({
  task,
  doing,
}: {
  task: TaskState<unknown>;
  doing: string;
}): VNode | null {
  const { failure, progress } = task;
  if (failure !== undefined) return <Notice tone="bad">{sentence(failure)}</Notice>;
  if (!progress?.total) return null;
  return (
    <p class="progress">
      <progress aria-label={doing} value={progress.done} max={progress.total} />
      {doing}: {formatCount(progress.done)} of {formatCount(progress.total)}
    </p>
  );
}
