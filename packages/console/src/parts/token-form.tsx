import type { Tokens } from "@millrace/api";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { keepToken } from "../gateway/session.ts";

interface TokenFormProps {
  readonly name: keyof Tokens;
  readonly label: string;
  readonly verb: string;
  readonly onKept: () => void;
}

export function TokenForm({ name, label, verb, onKept }: TokenFormProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    keepToken(name, input.current?.value.trim() ?? "");
    onKept();
  };
  return (
    <form class="fields" onSubmit={submit}>
      <label class="grow">
        {label}
        <input
          ref={input}
          type="password"
          autocomplete="off"
          required
          pattern="[ -~]+"
          title="A token has only ASCII letters, digits and signs."
        />
      </label>
      <button type="submit" class="button primary">
        {verb}
      </button>
    </form>
  );
}
