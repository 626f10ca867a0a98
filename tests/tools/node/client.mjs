// Uses Scrubjay through the official TypeScript client, and prints what came back.
// Arguments: the transport, the project, and the command or the URL. The key is in KEY.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [kind, project, target] = process.argv.slice(2);
const signed = { requestInit: { headers: { authorization: `Bearer ${process.env.KEY}` } } };
const transports = {
  stdio: () => new StdioClientTransport({ command: target, args: ["mcp"], env: process.env }),
  http: () => new StreamableHTTPClientTransport(new URL(`${target}/mcp`), signed),
  sse: () => new SSEClientTransport(new URL(`${target}/sse`), signed),
};
const client = new Client({ name: "typescript", version: "1" });
const errors = [];
client.onerror = (error) => errors.push(String(error));
await client.connect(transports[kind]());
await client.ping();

const call = (name, given) => client.callTool({ name, arguments: { project, ...given } });
await call("bm_write", { title: "Purée", content: "Mash the swede." });
const [found, refused] = await Promise.all([
  call("bm_search", { query: "swede", mode: "text", output_format: "json" }),
  call("bm_write", { title: "Purée", content: "again" }),
]);
const { uri } = (await client.listResources()).resources.find(({ name }) => name.startsWith(project));
const [template] = (await client.listResourceTemplates()).resourceTemplates;
const completed = await client.complete({
  ref: { type: "ref/resource", uri: template.uriTemplate },
  argument: { name: "identifier", value: "pu" },
  context: { arguments: { project } },
});
const prompt = await client.getPrompt({ name: "search_knowledge_base", arguments: { query: "swede", project } });
const seen = {
  instructions: client.getInstructions(),
  tools: (await client.listTools()).tools.map(({ name }) => name),
  prompts: (await client.listPrompts()).prompts.length,
  found: found.structuredContent.results[0].text,
  refused: refused.isError && JSON.parse(refused.content[0].text).error,
  resource: (await client.readResource({ uri })).contents[0].text,
  completed: completed.completion.values,
  prompt: prompt.messages[0].content.text,
  errors: [...errors],
};
await client.close();
console.log(JSON.stringify(seen));
