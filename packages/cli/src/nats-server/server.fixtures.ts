import { mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "millrace-nats-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** One request in the NATS wire protocol, answered in JSON. */
export async function request(url: string, subject: string, body = "") {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  socket.write('CONNECT {"verbose":false}\r\nSUB reply 1\r\n');
  socket.write(`PUB ${subject} reply ${Buffer.byteLength(body)}\r\n${body}\r\n`);
  try {
    for await (const line of createInterface({ input: socket })) {
      if (line.startsWith("{")) return JSON.parse(line);
    }
    throw new Error(`no answer on ${subject}`);
  } finally {
    socket.destroy();
  }
}

export async function storeOrder(url: string, body = "one") {
  await request(url, "$JS.API.STREAM.CREATE.orders", JSON.stringify({ name: "orders" }));
  return request(url, "orders", body);
}

export async function countOrders(url: string) {
  const info = await request(url, "$JS.API.STREAM.INFO.orders");
  return info.state.messages;
}
