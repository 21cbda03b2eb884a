/*
 * A backup file is a line that names it, then frames, then a closing line and the SHA-256 of all
 * that came before. A frame is one byte for its type, four for its length, and then either a record
 * in JSON or a chunk of a stream's snapshot.
 */

import { createHash } from "node:crypto";
import type { FileHandle } from "node:fs/promises";
import { BackupError } from "./errors.ts";
import type { BackupRecord } from "./records.ts";

const NAME = "millrace backup";
const OPENING = Buffer.from(`${NAME} 1\n`);
const CLOSING = Buffer.from("\nend of backup\n");
const CHECKSUM_BYTES = 32;
const TRAILER_BYTES = CLOSING.length + CHECKSUM_BYTES;
const FRAME_HEAD_BYTES = 5;
const FRAME_TYPES = { record: 1, chunk: 2 } as const;
/** Small frames are gathered into blocks of at least this size. */
const BLOCK_BYTES = 64 * 1024;

export type Frame = BackupRecord | { readonly kind: "chunk"; readonly bytes: Uint8Array };

/** Turns frames into the bytes of a file, and hands those to `output` in order. */
export class BackupEncoder {
  readonly #output: (block: Buffer) => Promise<void>;
  readonly #checksum = createHash("sha256");
  #pending: Uint8Array[] = [];
  #pendingBytes = 0;

  constructor(output: (block: Buffer) => Promise<void>) {
    this.#output = output;
    this.#append(OPENING);
  }

  async write(frame: Frame): Promise<void> {
    const isChunk = frame.kind === "chunk";
    const body = isChunk ? frame.bytes : Buffer.from(JSON.stringify(frame));
    const head = Buffer.alloc(FRAME_HEAD_BYTES);
    head.writeUInt8(isChunk ? FRAME_TYPES.chunk : FRAME_TYPES.record);
    head.writeUInt32BE(body.length, 1);
    this.#append(head);
    this.#append(body);
    if (this.#pendingBytes >= BLOCK_BYTES) await this.#flush();
  }

  /** Only this makes the file whole. */
  async end(): Promise<void> {
    this.#append(CLOSING);
    this.#pending.push(this.#checksum.digest());
    await this.#flush();
  }

  #append(bytes: Uint8Array): void {
    this.#checksum.update(bytes);
    this.#pending.push(bytes);
    this.#pendingBytes += bytes.length;
  }

  #flush(): Promise<void> {
    const block = Buffer.concat(this.#pending);
    this.#pending = [];
    this.#pendingBytes = 0;
    return this.#output(block);
  }
}

/** Reads the whole file, and throws unless it is a backup exactly as it was written. */
export async function verifyFile(file: FileHandle): Promise<void> {
  const { size } = await file.stat();
  const opening = await readAt(file, 0, OPENING.length);
  if (!opening.equals(OPENING)) throw new BackupError(explainOpening(opening));

  const trailer = await readAt(file, Math.max(size - TRAILER_BYTES, 0), TRAILER_BYTES);
  if (!trailer.subarray(0, CLOSING.length).equals(CLOSING)) {
    throw new BackupError("it is incomplete: it was cut short, or its end was changed");
  }
  const checksum = createHash("sha256");
  const range = { start: 0, end: size - CHECKSUM_BYTES - 1, autoClose: false };
  for await (const block of file.createReadStream(range)) checksum.update(block as Buffer);
  if (!checksum.digest().equals(trailer.subarray(CLOSING.length))) {
    throw new BackupError("it is damaged: its checksum does not match its contents");
  }
}

function explainOpening(opening: Buffer): string {
  const hex = opening.toString("hex");
  const text = opening.toString("latin1");
  if (opening.length === 0) return "it is empty";
  if (OPENING.subarray(0, opening.length).equals(opening))
    return "it is incomplete: it was cut short";
  if (hex.startsWith("1f8b")) {
    return "it is a gzip file; unpack it first, if it holds a file from `millrace backup`";
  }
  if (/^(fffe|feff|efbbbf)/.test(hex) || text.startsWith(`${NAME} 1\r`)) {
    return "it was saved or copied as text, which destroys a backup; use a binary copy";
  }
  if (text.startsWith(NAME)) return "a later Millrace made it; upgrade Millrace";
  return "it is not a file from `millrace backup`";
}

/** A record of a file, and a way to read the chunks that follow it. */
export interface Section<Content = BackupRecord> {
  readonly record: Content;
  chunks(): AsyncGenerator<Uint8Array>;
}

/** Reads the records of a file that {@link verifyFile} has accepted. */
export async function readSections(file: FileHandle): Promise<Section[]> {
  const sections: Section[] = [];
  for await (const { isChunk, start, length } of framesFrom(file, OPENING.length)) {
    if (isChunk) continue;
    const record = JSON.parse((await readAt(file, start, length)).toString()) as BackupRecord;
    sections.push({ record, chunks: () => chunksFrom(file, start + length) });
  }
  return sections;
}

async function* chunksFrom(file: FileHandle, position: number): AsyncGenerator<Uint8Array> {
  for await (const { isChunk, start, length } of framesFrom(file, position)) {
    if (!isChunk) return;
    yield await readAt(file, start, length);
  }
}

/** Yields where the body of each frame is, without reading it. */
async function* framesFrom(
  file: FileHandle,
  from: number,
): AsyncGenerator<{ isChunk: boolean; start: number; length: number }> {
  const end = (await file.stat()).size - TRAILER_BYTES;
  for (let position = from; position < end; ) {
    const head = await readAt(file, position, FRAME_HEAD_BYTES);
    const [start, length] = [position + FRAME_HEAD_BYTES, head.readUInt32BE(1)];
    yield { isChunk: head.readUInt8() === FRAME_TYPES.chunk, start, length };
    position = start + length;
  }
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(length), position });
  return buffer.subarray(0, bytesRead);
}
