/** A process that a fault can end or freeze. */
export interface Victim {
  name: string;
  signal(signal: NodeJS.Signals): void;
  stop(signal: NodeJS.Signals): Promise<unknown>;
  start(): Promise<void>;
}
