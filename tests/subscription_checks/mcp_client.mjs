// @ts-check
// Drives /mcp with the official client: node mcp_client.mjs MCP_URL FEED_URL TOKEN
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [endpoint, feed, token] = process.argv.slice(2);

/** @param {string} bearer @returns {Promise<Client>} */
async function connect(bearer) {
  const client = new Client({ name: "check", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${bearer}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(endpoint), { requestInit }));
  return client;
}

await assert.rejects(connect("wrong"));
const client = await connect(token);
client.onerror = (error) => assert.fail(error);

/** @param {string} name @param {Record<string, unknown>} input @returns {Promise<any>} */
async function call(name, input, isError = false) {
  const result = await client.callTool({ name, arguments: input });
  assert.equal(result.isError, isError, JSON.stringify(result));
  return JSON.parse(/** @type {{text: string}[]} */ (result.content)[0].text);
}

await client.ping();
assert.equal((await client.listTools()).tools.length, 22);
const definition = { name: "Talks", kind: "feed", url: feed, enabled: false, backlog: { mode: "review_all" } };
const { id } = await call("create_subscription", { definition });
await call("poll_subscription", { id });
for (let tries = 0; tries < 600 && (await call("list_subscription_runs", { id })).length === 0; ++tries) await pause(100);
/** @type {{id: string, title: string}[]} */
const items = (await call("list_subscription_items", { id })).items;
await call("review_subscription_item", { id: items.find((item) => item.title === "Pilot")?.id, state: "queued" });
assert.equal((await call("review_pending_subscription_items", { id, state: "dismissed" })).updated, 2);
assert.equal((await call("poll_subscription", { id: "seven" }, true)).code, "request.invalid_id");
await assert.rejects(call("list_indexers", {}), { data: { code: "auth.scope_insufficient", scope: "api:secrets", tool: "list_indexers" } });
await client.close();
