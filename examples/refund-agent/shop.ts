// What the refund agents share. They need INTENTLOG_URL, INTENTLOG_API_KEY and PAYMENTS_URL.
import type { Policy, Reconcile, RunOptions, ToolContext } from "intentlog/sdk";

const { PAYMENTS_URL, RUN_ID = "return-A-1042" } = process.env;
const LIMIT_CENTS = 5_000;

export const GOAL = "Take back order A-1042: charge for the return label, then refund the order.";

export type Args = { order: string; cents?: number };

async function payments(path: string, init?: RequestInit): Promise<unknown> {
  const response = await fetch(`${PAYMENTS_URL}${path}`, init);
  if (!response.ok) throw new Error(`The payment server answered ${response.status}.`);
  return response.json();
}

export const getOrder = ({ order }: Args): Promise<unknown> => payments(`/orders/${order}`);

/** The key goes along as the payment's reference, by which a payment in doubt is found again. */
export const pay = (kind: "charge" | "refund", args: Args, { key, signal }: ToolContext): Promise<unknown> =>
  payments("/payments", { method: "POST", body: JSON.stringify({ ...args, kind, reference: key }), signal });

const policy: Policy = ({ effect, args }) =>
  effect === "read"
    ? { allow: true, rule: "read-orders", version: "2027-01" }
    : { allow: Number((args as Args).cents) <= LIMIT_CENTS, rule: "payments-up-to-50", version: "2027-01" };

const reconcile: Reconcile<unknown> = async ({ tool, key }) => {
  const result = await payments(`/payments/${key}`);
  console.log(`The last ${tool} is in doubt. The payment server ${result ? "has it" : "does not have it"}.`);
  return result ? { status: "ok", result } : { status: "not_happened" };
};

export const runOptions: RunOptions = {
  runId: RUN_ID,
  agent: "refund-agent",
  model: "scripted",
  goal: GOAL,
  constraints: [{ id: "limit", source: "returns-handbook", text: "No payment is over $50." }],
  policy,
  reconcile,
  wait: true,
  onWaiting: ({ url }) => console.log(`Waiting for approval at ${url}`),
};
