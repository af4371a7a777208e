"""The refund agent in Python. It needs INTENTLOG_URL, INTENTLOG_API_KEY and PAYMENTS_URL.

Kill it and start it again with the same RUN_ID. It acts in a customer's session, so it waits for a person's approval,
and then goes on without making any payment twice.
"""

import json
import os
import sys
import urllib.request

from recorder import TIMEOUT_SECONDS, Refused, Run

GOAL = "Take back order A-1042: charge for the return label, then refund the order."
POLICY = {"rule": "returns", "version": "2027-01"}


def payments(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(os.environ["PAYMENTS_URL"] + path, data, timeout=TIMEOUT_SECONDS) as response:
        return json.load(response)


def scripted_model(results):
    """Stands in for a language model. Gives the next call, or None when the work is done."""
    if not results:
        return "get_order", {"order": "A-1042"}
    order = results[0]
    plan = [("charge", {"order": order["id"], "cents": 450}), ("refund", {"order": order["id"], "cents": order["cents"]})]
    return plan[len(results) - 1] if len(results) <= len(plan) else None


def execute(tool, args, key):
    if tool == "get_order":
        return payments(f"/orders/{args['order']}")
    return payments("/payments", {**args, "kind": tool, "reference": key})


def main():
    run = Run(os.environ.get("RUN_ID", "return-A-1042"), GOAL, reconcile=lambda key: payments(f"/payments/{key}"))
    run.send({"type": "authority.used", "kind": "session", "name": "customer"})
    results = run.cursor or []
    while call := scripted_model(results):
        tool, args = call
        seen = results[-1] if results else GOAL
        result, replayed = run.call(tool, args, seen, POLICY, lambda key: execute(tool, args, key), tool != "get_order")
        print(f"Step {run.last_step}: {tool}{' was already done, and is replayed' if replayed else ''}.", flush=True)
        results.append(result)
        run.checkpoint(results)
    run.end()


if __name__ == "__main__":
    try:
        main()
    except Refused as refusal:
        sys.exit(str(refusal))
