import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

const text = (value: unknown): CallToolResult => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

/** An ordinary MCP server, which knows nothing of intentlog. Asked twice, it charges twice. */
export function shopServer(): McpServer {
  const server = new McpServer({ name: "shop", version: "1.0.0" });
  const order = { order: z.string() };
  let charges = 0;
  server.registerTool("get_order", { inputSchema: order }, (args) => text({ ...args, cents: 3_900 }));
  server.registerTool("charge", { inputSchema: { ...order, cents: z.number() } }, () => text({ charge: ++charges }));
  server.registerTool("delete_order", { inputSchema: order }, () => text("Deleted."));
  return server;
}
