export const FLOW_FILE = "flow.yaml";
export const SERVICE_FILE = "service.mjs";
export const SCHEMA_FILE = "millrace.schema.json";

export const FLOW = `# yaml-language-server: $schema=./${SCHEMA_FILE}
apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: { name: orders }
spec:
  delivery: # the default for every step
    retry: 3 # after a 503 or a timeout, say; a 422 makes a dead letter at once
    onNoReply: continue # a plain 2xx passes the same event on; wrap passes on its body
  steps:
    - { name: reserve, ref: shop, uri: /reserve }
    - { name: charge, ref: shop, uri: /charge, delivery: { timeout: 10s } }
    - { name: ship, ref: shop, uri: /ship }
---
apiVersion: millrace.dev/v1
kind: Endpoint # where the service that the steps call "shop" is
metadata: { name: shop }
spec:
  url: http://127.0.0.1:9001
`;

export const SERVICE = `// The service that ${FLOW_FILE} calls. Each step is a POST: the body is the event's data, and the
// ce- headers are its attributes.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const CARD_LIMIT = 100;

// Each step gives a status and a text. A 2xx lets the event go on.
const steps = {
  "/reserve": (order) => [200, \`reserved \${order.item}\`],
  "/charge": (order) =>
    order.price <= CARD_LIMIT
      ? [200, \`charged \${order.price}\`]
      : [422, \`the card does not cover \${order.price}\`],
  "/ship": (order) => [200, \`shipped \${order.item}\`],
};

async function answer(request) {
  const step = steps[request.url];
  if (!step) return [404, "there is no such step"];
  const order = await json(request).catch(() => undefined);
  return order ? step(order) : [400, "the data must be an order, in JSON"];
}

const server = createServer(async (request, response) => {
  const [status, text] = await answer(request).catch((error) => [500, String(error)]);
  console.log(request.url, status, text);
  response.writeHead(status, { "content-type": "text/plain" }).end(text);
});

server.listen(Number(process.env.PORT ?? 9001), "127.0.0.1", () => {
  console.log(\`The shop is at http://127.0.0.1:\${server.address().port}\`);
});
`;

export interface Lesson {
  readonly lead: string;
  readonly commands: readonly string[];
}

/** `millrace` is the command as this user types it, and `enter` goes to the starter's folder. */
export function tour(millrace: string, enter: readonly string[]): Lesson[] {
  const send = `${millrace} send sequence/orders --type order.placed --data`;
  return [
    { lead: "Start the service:", commands: [...enter, `node ${SERVICE_FILE}`] },
    {
      lead: "In a second terminal, start Millrace:",
      commands: [...enter, `${millrace} up -f ${FLOW_FILE} --watch`],
    },
    {
      lead: "In a third, send an order. The service prints each step:",
      commands: [...enter, `${send} '{"item":"tea","price":4}'`],
    },
    {
      lead: "Send one that fails at the charge, and see why:",
      commands: [`${send} '{"item":"jam","price":600}'`, `${millrace} dead list`],
    },
    {
      lead: "Fix its price and replay it. It goes on from the step that failed:",
      commands: [`${millrace} dead replay --id 1 --data '{"item":"jam","price":6}'`],
    },
  ];
}
