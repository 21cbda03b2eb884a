import { ApiError, type Cause, type FailureStatus } from "@millrace/api";
import { fieldName } from "@millrace/model/manifest";

interface Subject {
  readonly kind: string;
  readonly name: string;
}

/** kubectl prints a 422 as `The KIND "NAME" is invalid`, then `FIELD: MESSAGE` for each cause. */
class InvalidResource extends ApiError {
  readonly #subject: Subject;

  constructor({ code, message, causes }: ApiError, subject: Subject) {
    super(code, message, { causes: causes.map(withoutField) });
    this.#subject = subject;
  }

  override toStatus(): FailureStatus {
    return { ...super.toStatus(), details: { ...this.#subject, causes: this.causes } };
  }
}

/** Runs `work`, and says which resource is meant if it finds one invalid. */
export async function withResourceNamed<T>(
  kind: string,
  name: unknown,
  work: () => T,
): Promise<Awaited<T>> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ApiError) || error.causes.length === 0) throw error;
    throw new InvalidResource(error, { kind, name: typeof name === "string" ? name : "" });
  }
}

function withoutField(cause: Cause): Cause {
  const field = fieldName(cause.path);
  if (!cause.message.startsWith(`${field} `)) return cause;
  return { ...cause, field, message: cause.message.slice(field.length + 1) };
}
