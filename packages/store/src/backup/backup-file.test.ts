import { randomBytes } from "node:crypto";
import { mkdtemp, open, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { FORMAT_VERSION } from "@millrace/runtime";
import { expect, test } from "vitest";
import { checkBackup } from "./backup-file.ts";
import { BackupEncoder, type Frame } from "./file-format.ts";
import type { BackupHeader, StreamRecord } from "./records.ts";

const HEADER: BackupHeader = {
  kind: "header",
  format: FORMAT_VERSION,
  prefix: "millrace",
  natsVersion: "2.15.1",
  natsApiLevel: 5,
  contents: { time: "2026-01-01T00:00:00Z", resources: 0, unfinished: 0, deadLetters: 0 },
};
const FRAMES: Frame[] = [
  HEADER,
  { kind: "entry", bucket: "resources", key: "settings", value: { text: "é\r\n" } },
  { kind: "stream", config: { name: "first" }, readers: {} } as StreamRecord,
  { kind: "chunk", bytes: randomBytes(100_000) },
  { kind: "chunk", bytes: randomBytes(10) },
  { kind: "stream", config: { name: "second" }, readers: {} } as StreamRecord,
  { kind: "chunk", bytes: randomBytes(10) },
];

async function encode(frames: readonly Frame[]): Promise<Buffer> {
  const blocks: Buffer[] = [];
  const encoder = new BackupEncoder(async (block) => void blocks.push(block));
  for (const frame of frames) await encoder.write(frame);
  await encoder.end();
  return Buffer.concat(blocks);
}

async function read(content: Uint8Array): Promise<Frame[]> {
  const folder = await mkdtemp(join(tmpdir(), "millrace-test-"));
  await writeFile(join(folder, "backup"), content);
  const file = await open(join(folder, "backup"));
  try {
    const { header, entries, streams } = await checkBackup(file, "millrace");
    const frames: Frame[] = [header, ...entries];
    for (const stream of streams) {
      frames.push(stream.record);
      for await (const bytes of stream.chunks()) frames.push({ kind: "chunk", bytes });
    }
    return frames;
  } finally {
    await file.close();
    await rm(folder, { recursive: true });
  }
}

const whole = await encode(FRAMES);
const asText = whole.toString("latin1");
const flipped = (at: number): Uint8Array => whole.with(at, whole.at(at)! ^ 1);

test("a file gives back its frames", async () => {
  expect(await read(whole)).toEqual(FRAMES);
});

test.each([
  ["is empty", Buffer.of(), /is empty/],
  ["ends in its first line", whole.subarray(0, 5), /cut short/],
  ["ends after its first line", whole.subarray(0, 18), /cut short/],
  ["ends halfway", whole.subarray(0, 50_000), /cut short/],
  ["lacks its last byte", whole.subarray(0, -1), /cut short/],
  ["has gained a newline", Buffer.from(`${asText}\n`, "latin1"), /its end was changed/],
  ["has a wrong bit", flipped(50_000), /checksum/],
  ["has a wrong checksum", flipped(-1), /checksum/],
  ["has CRLF", Buffer.from(asText.replaceAll("\n", "\r\n"), "latin1"), /as text/],
  ["has a BOM", Buffer.from(`\ufeff${asText}`), /as text/],
  ["is UTF-16", Buffer.from(`\ufeff${asText}`, "utf16le"), /as text/],
  ["is compressed", gzipSync(whole), /gzip/],
  ["is a manifest", Buffer.from("kind: Channel\n"), /not a file from/],
  ["has a later layout", Buffer.from("millrace backup 2\n"), /later Millrace/],
  ["has later data", await encode([{ ...HEADER, format: FORMAT_VERSION + 1 }]), /upgrade Millrace/],
  ["has another prefix", await encode([{ ...HEADER, prefix: "shop" }]), /--prefix shop/],
])("a file that %s is refused", async (_, content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});
