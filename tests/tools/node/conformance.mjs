// Runs the official conformance suite, which can send no key, through a relay that adds one.
// The suite asks for fixtures by name. The relay puts in their place the real things that the argument maps them to.
import { spawn } from "node:child_process";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";

const [url, results, standIns] = process.argv.slice(2);
const relay = createServer(async (incoming, outgoing) => {
  let body = await text(incoming);
  if (body) {
    const message = JSON.parse(body);
    Object.assign(message.params ?? {}, JSON.parse(standIns)[message.params?.name ?? message.params?.uri]);
    body = JSON.stringify(message);
  }
  // Host and Origin go on as they came.
  const { "transfer-encoding": _, ...headers } = incoming.headers;
  Object.assign(headers, { authorization: `Bearer ${process.env.KEY}`, "content-length": Buffer.byteLength(body) });
  const onward = request(url, { method: incoming.method, headers }, (reply) => {
    reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
  });
  onward.end(body);
});
relay.listen(0, "127.0.0.1", () => {
  const suite = "node_modules/@modelcontextprotocol/conformance/dist/index.js";
  const flags = ["--url", `http://127.0.0.1:${relay.address().port}/mcp`, "--suite", "all", "--output-dir", results];
  spawn(process.execPath, [suite, "server", ...flags], { stdio: "inherit" }).on("exit", () => process.exit());
});
