import { tool } from "@langchain/core/tools";
import { currentCall } from "intentlog/sdk";
import { getOrder, order, pay, payment } from "./refund";

export const tools = [
  tool(getOrder, { name: "get_order", schema: order }),
  tool((args) => pay("charge", args, currentCall()), { name: "charge", schema: payment }),
  tool((args) => pay("refund", args, currentCall()), { name: "refund", schema: payment }),
];
