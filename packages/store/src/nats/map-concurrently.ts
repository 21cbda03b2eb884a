const DEFAULT_LIMIT = 8;

interface ConcurrencyOptions {
  /** The most calls of `work` that are under way at once. */
  readonly limit?: number;
  /**
   * Starts no further item once one has failed, and rejects only when the calls under way have ended.
   * By default it rejects at once, and the other workers carry on.
   */
  readonly stopOnError?: boolean;
}

/**
 * Works through many streams or messages, a few at a time, so as not to flood JetStream's API. It
 * rejects with the first failure.
 */
export async function mapConcurrently<T>(
  items: readonly T[],
  work: (item: T) => Promise<unknown>,
  { limit = DEFAULT_LIMIT, stopOnError = false }: ConcurrencyOptions = {},
): Promise<void> {
  const queue = items.values();
  let isStopped = false;
  const worker = async (): Promise<void> => {
    for (const item of queue) {
      if (isStopped) return;
      await work(item);
    }
  };
  const workers = Array.from({ length: Math.min(limit, items.length) }, worker);
  try {
    await Promise.all(workers);
  } catch (error) {
    isStopped = stopOnError;
    if (isStopped) await Promise.allSettled(workers);
    throw error;
  }
}
