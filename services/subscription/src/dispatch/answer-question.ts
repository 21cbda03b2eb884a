import {
  bindingKeyOf,
  type DispatcherQuestion,
  type HeldEvent,
  type InFlightMessage,
  madeDue,
  type Store,
} from "@millrace/store";

/** Does what a gateway has asked of every dispatcher, and resolves to the events to name in answer. */
export async function answerQuestion(
  store: Store,
  question: DispatcherQuestion,
  inFlightAt: (bindingKey: string) => readonly InFlightMessage[],
): Promise<HeldEvent[]> {
  if (question.kind !== "inFlight") {
    await (question.kind === "flush" ? store.historyWriter.flush() : store.bindings.sync());
    return [];
  }
  const { stream, name } = question.consumer;
  const messages = inFlightAt(bindingKeyOf(store.layout.channelUidOf(stream) ?? "", name));
  const toWake = new Set(question.wake);
  for (const message of messages) {
    if (message.retry && toWake.has(message.sequence)) message.retry = madeDue(message.retry);
  }
  return messages.map(({ sequence, isBusy, retry }) => ({ sequence, isBusy, retry }));
}
