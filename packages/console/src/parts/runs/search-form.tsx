import { type OverviewEntry, RUN_STATES } from "@millrace/api";
import { displayName, type ResourceName, sameName } from "@millrace/model";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import {
  type Index,
  indexedPaths,
  lookupsOf,
  normalized,
  RUN_FIELD,
  type RunSearch,
  readState,
} from "../../navigation/run-search.ts";
import { fieldText, RUN_LABELS } from "../../history/run-wording.ts";
import { historyWords } from "../../history/search-commands.ts";
import { hrefOf, pathOf, readPath } from "../../navigation/hash-route.ts";
import { formatCount, sentence } from "../../text/wording.ts";
import { Command } from "../basics.tsx";
import { TimeFields } from "./time-fields.tsx";

interface FormProps {
  readonly search: RunSearch;
  readonly entries: readonly OverviewEntry[];
  readonly indexes: readonly Index[];
  readonly onSearch: (search: RunSearch) => void;
}

const COMMANDS_SHOWN = 3;
const NAMED_FIELDS = ["id", "subject", RUN_FIELD];
/** What "Another field" starts with. No whole field is spelled like this. */
const OTHER_FIELD = "data.";

export function SearchForm({ search, entries, indexes, onSearch }: FormProps): VNode {
  const [draft, setDraft] = useState(search);
  useLayoutEffect(() => setDraft(search), [hrefOf({ ...search, view: "runs" })]);
  const change = (part: RunSearch): void => setDraft({ ...draft, ...part });
  const submit = (event: Event): void => {
    event.preventDefault();
    onSearch(normalized(draft));
  };

  return (
    <form class="card stack run-search" role="search" onSubmit={submit}>
      <div class="fields">
        <label class="value">
          Find
          <input
            type="search"
            placeholder="An order's number, an id, a subject…"
            autocapitalize="off"
            spellcheck={false}
            value={draft.value ?? ""}
            onInput={({ currentTarget }) => change({ value: currentTarget.value })}
          />
        </label>
        <FieldChoice
          field={draft.field}
          paths={indexedPaths(indexes, draft.of)}
          onChange={(field) => change({ field })}
        />
        <PlaceChoice of={draft.of} entries={entries} onChange={(of) => change({ of })} />
        <label>
          State
          <select
            value={draft.state ?? ""}
            onChange={({ currentTarget }) => change({ state: readState(currentTarget.value) })}
          >
            <option value="">Any</option>
            {RUN_STATES.map((state) => (
              <option value={state}>{RUN_LABELS[state].label}</option>
            ))}
          </select>
        </label>
        <TimeFields since={draft.since} until={draft.until} onChange={change} />
        <button type="submit" class="button primary">
          Search
        </button>
      </div>
      <Commands search={normalized(draft)} indexes={indexes} />
    </form>
  );
}

function FieldChoice(props: {
  field: string | undefined;
  paths: readonly string[];
  onChange: (field: string | undefined) => void;
}): VNode {
  const { field, paths, onChange } = props;
  // A path that is being typed may pass through a listed one, and must keep its input.
  const [typed, setTyped] = useState<string>();
  const isListed = field === undefined || [...NAMED_FIELDS, ...paths].includes(field);
  const isOther = !isListed || (field !== undefined && field === typed);
  const choose = (chosen: string): void => {
    setTyped(undefined);
    onChange(chosen || undefined);
  };
  const type = (text: string): void => {
    setTyped(text);
    onChange(text);
  };
  return (
    <>
      <label>
        By
        <select
          value={isOther ? OTHER_FIELD : (field ?? "")}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          <option value="">Automatic</option>
          {NAMED_FIELDS.map((name) => (
            <option value={name}>{sentence(fieldText(name))}</option>
          ))}
          {paths.map((path) => (
            <option key={path} value={path}>
              {path}
            </option>
          ))}
          <option value={OTHER_FIELD}>Another field…</option>
        </select>
      </label>
      {isOther && (
        <label>
          Field
          <input
            required
            placeholder="data.customer.email"
            autocapitalize="off"
            spellcheck={false}
            value={field}
            onInput={({ currentTarget }) => type(currentTarget.value)}
          />
        </label>
      )}
    </>
  );
}

function PlaceChoice(props: {
  of: ResourceName | undefined;
  entries: readonly ResourceName[];
  onChange: (of: ResourceName | undefined) => void;
}): VNode {
  const { of, entries, onChange } = props;
  const isListed = of === undefined || entries.some((entry) => sameName(entry, of));
  return (
    <label>
      Where
      <select
        value={of ? pathOf(of) : ""}
        onChange={({ currentTarget }) => onChange(readPath(currentTarget.value))}
      >
        <option value="">Everywhere</option>
        {(isListed ? entries : [of, ...entries]).map((entry) => (
          <option key={pathOf(entry)} value={pathOf(entry)}>
            {displayName(entry)} in {entry.namespace}
          </option>
        ))}
      </select>
    </label>
  );
}

function Commands({ search, indexes }: Pick<FormProps, "search" | "indexes">): VNode {
  const all = lookupsOf(search, indexes);
  // Few values are a run's id, so its command is shown only if that field is chosen.
  const lookups = all.filter(({ field }) => field !== RUN_FIELD || all.length === 1);
  const more = lookups.length - COMMANDS_SHOWN;
  return (
    <div class="commands">
      {lookups.slice(0, COMMANDS_SHOWN).map((lookup) => (
        <Command words={historyWords(lookup, search)} />
      ))}
      {more > 0 && <p class="dim">And {formatCount(more)} more, for the other indexed fields.</p>}
    </div>
  );
}
