const REQUESTS_AT_ONCE = 8;

/** Works through many streams or messages, a few at a time, so as not to flood JetStream's API. */
export async function mapConcurrently<T>(
  items: readonly T[],
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, worker));
}
