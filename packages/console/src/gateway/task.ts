import type { Client, OnProgress, Progress } from "@millrace/api";
import { useEffect, useRef, useState } from "preact/hooks";
import { clientUntil, connection, messageOf } from "./session.ts";

export interface TaskState<T> {
  readonly isRunning?: boolean;
  /** The user stopped it before it had a result. */
  readonly isStopped?: boolean;
  readonly progress?: Progress;
  readonly result?: T;
  readonly failure?: string;
}

export interface Task<T> extends TaskState<T> {
  /** Starts the work, and aborts any run that is under way. */
  readonly run: (work: (client: Client, onProgress: OnProgress) => Promise<T>) => void;
  readonly stop: () => void;
  /** Ends any run, and forgets the last one. */
  readonly reset: () => void;
  /** Clears a failure whose cause has gone. A run or a result is left as it is. */
  readonly forgetFailure: () => void;
}

/** Work that the user starts. Leaving the view ends it, as Ctrl-C ends a command. */
export function useTask<T>(): Task<T> {
  const [state, setState] = useState<TaskState<T>>({});
  const current = useRef<AbortController | undefined>(undefined);
  useEffect(() => () => current.current?.abort(), []);

  const forgetFailure = (): void => setState((now) => (now.failure === undefined ? now : {}));
  // When the connection comes back, a failure that the outage caused is no longer worth showing.
  useEffect(() => connection.listen((now) => now.state === "live" && forgetFailure()), []);

  const reset = (): void => {
    current.current?.abort();
    setState({});
  };
  const stop = (): void => {
    current.current?.abort();
    setState({ isStopped: true });
  };
  const run: Task<T>["run"] = (work) => {
    current.current?.abort();
    const { signal } = (current.current = new AbortController());
    const show = (next: TaskState<T>): void => {
      if (!signal.aborted) setState(next);
    };
    show({ isRunning: true });
    work(clientUntil(signal), (progress) => show({ isRunning: true, progress })).then(
      (result) => show({ result }),
      (error: unknown) => show({ failure: messageOf(error) }),
    );
  };
  return { ...state, run, stop, reset, forgetFailure };
}
