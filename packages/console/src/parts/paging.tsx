import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useRetainedState } from "../state/retained-state.ts";
import { formatCount } from "../text/wording.ts";

interface PagerProps {
  readonly of: string;
  readonly offset: number;
  readonly shown: number;
  readonly total: number;
  readonly onPrevious: () => void;
  readonly onNext: () => void;
}

export function Pager({ of, offset, shown, total, onPrevious, onNext }: PagerProps): VNode | null {
  if (shown === total) return null;
  const turn = (label: string, canTurn: boolean, onTurn: () => void): VNode => (
    <button
      type="button"
      class="button"
      aria-disabled={!canTurn}
      onClick={() => canTurn && onTurn()}
    >
      {label}
    </button>
  );
  return (
    <nav class="pager" aria-label={`Pages of ${of}`}>
      <span>
        {formatCount(Math.min(offset + 1, total))}–{formatCount(offset + shown)} of{" "}
        {formatCount(total)}
      </span>
      {turn("Previous", offset > 0, onPrevious)}
      {turn("Next", offset + shown < total, onNext)}
    </nav>
  );
}

/** The items of the current page, and the buttons that turn it. A new `filter` starts at the first. */
export function usePages<T>(
  all: readonly T[],
  size: number,
  of: string,
  filter = "",
): [T[], VNode] {
  const [wanted, setWanted] = useState(0);
  useLayoutEffect(() => setWanted(0), [filter]);
  const page = Math.min(wanted, Math.max(Math.ceil(all.length / size) - 1, 0));
  const items = all.slice(page * size, (page + 1) * size);
  const pager = (
    <Pager
      of={of}
      offset={page * size}
      shown={items.length}
      total={all.length}
      onPrevious={() => setWanted(page - 1)}
      onNext={() => setWanted(page + 1)}
    />
  );
  return [items, pager];
}

/** Returns the items whose text has every typed word, the input field, and the typed text. */
export function useFilter<T>(
  all: readonly T[],
  textOf: (item: T) => string,
  label: string,
): [T[], VNode, string] {
  const [typed, setTyped] = useRetainedState(`filter ${location.hash}`, "");
  const words = typed.toLowerCase().split(/\s+/);
  const items = all.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const field = (
    <input
      type="search"
      class="filter"
      aria-label={label}
      placeholder={label}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
  return [items, field, typed];
}
