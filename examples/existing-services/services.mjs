// Three services that know nothing of CloudEvents. PORT and NATS say where they are.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Svcm } from "@nats-io/services";
import { connect } from "@nats-io/transport-node";
import { Webhook } from "standardwebhooks";

const { PORT = "9002", NATS = "nats://127.0.0.1:4222" } = process.env;

async function secret(name) {
  return (await readFile(new URL(`secrets/${name}`, import.meta.url), "utf8")).trim();
}

// A JSON API behind a bearer token. A repeated call gets the first one's answer.
const charges = new Map();
async function charge({ headers }, body) {
  if (headers.authorization !== `Bearer ${await secret("payments-token")}`) return { status: 401 };
  const key = headers["idempotency-key"];
  if (!charges.has(key)) charges.set(key, { ...JSON.parse(body), charge: charges.size + 1 });
  console.log("charged", body);
  return { status: 201, json: charges.get(key) };
}

// A webhook receiver. `verify` throws unless the signature is right.
async function book({ headers }, body) {
  const payment = new Webhook(await secret("accounting-signing")).verify(body, headers);
  console.log("booked", JSON.stringify(payment));
  return { status: 204 };
}

async function answer(request, response) {
  const handle = request.url === "/charges" ? charge : book;
  const { status, json } = await text(request)
    .then((body) => handle(request, body))
    .catch((error) => ({ status: 400, json: { error: error.message } }));
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
}

// A service on NATS.
const nats = await connect({ servers: NATS, waitOnFirstConnect: true, maxReconnectAttempts: -1 });
const shipping = await new Svcm(nats).add({ name: "shipping", version: "1.0.0" });
shipping.addGroup("shipping").addEndpoint("create", (error, request) => {
  if (error) return;
  console.log("shipped", request.string());
  request.respond(JSON.stringify({ shipped: true }));
});
await nats.flush();

const server = createServer((request, response) => void answer(request, response));
server.listen(Number(PORT), "localhost", () => {
  console.log(`listening on port ${server.address().port}`);
});
