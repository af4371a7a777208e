// intentlog mcp-proxy --read 'get_*' --once charge --deny delete_order -- npx tsx examples/mcp/server.ts
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { shopServer } from "./shop";

await shopServer().connect(new StdioServerTransport());
