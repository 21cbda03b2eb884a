import { ApiError, type Caller, mayUseNamespace } from "@millrace/api";
import { displayName, type ResourceName } from "@millrace/model";

const NAMESPACES_SHOWN = 3;

/** A missing resource. Its own message names no other namespace, so it is safe for any caller. */
export class NotFound extends ApiError {
  readonly #elsewhere: readonly string[];

  /** `elsewhere` are the namespaces that have a resource of that kind and name. */
  constructor(name: ResourceName, elsewhere: readonly string[]) {
    super(404, `${displayName(name)} does not exist in namespace ${name.namespace}`);
    this.#elsewhere = elsewhere;
  }

  /** Adds where the resource does exist, as far as the caller may know that. */
  toldTo(caller: Caller): ApiError {
    const others = this.#elsewhere.filter((namespace) => mayUseNamespace(caller, namespace));
    if (others.length === 0) return this;
    const more =
      others.length > NAMESPACES_SHOWN ? ` and ${others.length - NAMESPACES_SHOWN} more` : "";
    const shown = others.slice(0, NAMESPACES_SHOWN).join(", ") + more;
    const noun = others.length > 1 ? "namespaces" : "namespace";
    return new ApiError(404, `${this.message}; it exists in ${noun} ${shown}`);
  }
}
