import { useState } from "preact/hooks";

const kept = new Map<string, unknown>();

/**
 * State that outlasts its component, so that what was typed is still there after Back. It lasts
 * until the page is loaded again. Only the `key` of the first render counts.
 */
export function useRetainedState<T>(key: string, initial: T): [T, (value: T) => void] {
  const [ownKey] = useState(key);
  const [value, setValue] = useState(() => (kept.has(ownKey) ? (kept.get(ownKey) as T) : initial));
  const keep = (next: T): void => {
    kept.set(ownKey, next);
    setValue(next);
  };
  return [value, keep];
}
