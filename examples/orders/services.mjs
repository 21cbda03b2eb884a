// The services that the examples call. They need nothing but Node.
// With CHARGE=down, every charge fails. PORT and HOST say where to listen.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const { PORT = "9001", HOST = "localhost", CHARGE } = process.env;

// A step passes an event on by answering 200 with a CloudEvent. Any other 2xx ends the flow.
const nextType = { "/validate": "order.validated", "/charge": "order.charged" };

async function answer(request, response) {
  const { url, headers } = request;
  const data = await text(request).catch(() => "");
  console.log(url, headers["ce-type"], data);

  if (url === "/charge" && CHARGE === "down") {
    response.writeHead(503).end("the card reader is down");
  } else if (url in nextType) {
    response.writeHead(200, {
      "ce-specversion": "1.0",
      "ce-id": headers["ce-id"] ?? "",
      "ce-source": `shop${url}`,
      "ce-type": nextType[url],
      "content-type": "application/json",
    });
    response.end(data);
  } else {
    response.writeHead(202).end();
  }
}

const server = createServer((request, response) => void answer(request, response));
server.listen(Number(PORT), HOST, () => console.log(`listening on port ${server.address().port}`));
