"""Records and resumes one run over intentlog's HTTP API, with the standard library alone."""

import json
import os
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid

SCHEMA_VERSION = "1"
TIMEOUT_SECONDS = 10
TRIES = 6


class Refused(Exception):
    """The server said no. `code` is its error code, such as "halted" or "fenced"."""

    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code = code


def api(path, body=None):
    """Every request here is harmless to repeat, so a lost answer is simply asked for again."""
    request = urllib.request.Request(
        f"{os.environ['INTENTLOG_URL'].rstrip('/')}/api/v1{path}",
        data=None if body is None else json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {os.environ['INTENTLOG_API_KEY']}", "Content-Type": "application/json"},
    )
    for attempt in range(TRIES):
        try:
            with urllib.request.urlopen(request, timeout=15) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            if error.code < 500 and error.code != 429:
                answer = json.load(error)
                problem = answer["runs"][0]["error"] if "runs" in answer else answer
                raise Refused(problem["code"], problem.get("detail") or problem.get("message")) from None
            failure = error
        except OSError as error:
            failure = error
        time.sleep(0.25 * 2**attempt)
    raise failure


class Run:
    """Starts the run, or passes the gate if its id is known. `reconcile(key)` gives an effect's result, or None."""

    def __init__(self, run_id, goal, reconcile):
        self.id, self.goal, self.epoch, self.last_step, self.cursor = run_id, {"text": goal}, 0, 0, None
        try:
            target = api("/resume-target?" + urllib.parse.urlencode({"runId": run_id}))
        except Refused as refusal:
            if refusal.code != "not_found":
                raise
            self.send({"type": "run.started", "taskId": run_id, "goal": self.goal}, self._checkpoint(None))
        else:
            self._resume(target["ref"], reconcile)

    def send(self, *events):
        stamped = [{"runId": self.id, "id": uuid.uuid4().hex, "epoch": self.epoch, **event} for event in events]
        return api("/events", {"events": stamped})["runs"][0]

    def call(self, tool, args, observation, policy, execute, once=False):
        """Runs `execute(key)` only once its step is durable. Gives the result, and whether it is a replay."""
        self.last_step += 1
        step = {"type": "step", "step": self.last_step, "tool": tool, "args": {"json": args}, "policy": policy}
        step["observation"] = {"json": observation}
        step.update({"idempotencyKey": True, "timeoutSeconds": TIMEOUT_SECONDS} if once else {"effect": "read"})
        sent = time.monotonic()
        answer = self.send(step)["steps"][0]
        if answer["action"] == "replay" and answer["status"] == "ok" and "json" in answer["result"]:
            return answer["result"]["json"], True
        if answer["action"] != "dispatch":
            raise Refused(answer["action"], f"{tool} must not run again.")
        if once and time.monotonic() - sent > TIMEOUT_SECONDS:
            raise TimeoutError(f"The time-out of {tool} passed while its step was being recorded.")
        # An exception leaves the step without a result: in doubt, until a resume settles it.
        result = execute(answer.get("key"))
        self.send({"type": "step.result", "step": self.last_step, "status": "ok", "result": {"json": result}})
        return result, False

    def checkpoint(self, cursor):
        self.send(self._checkpoint(cursor))

    def end(self, reason="completed"):
        self.send({"type": "run.ended", "reason": reason, "steps": self.last_step})

    def _checkpoint(self, cursor):
        intent = {"goal": self.goal, "constraints": [], "assumptions": [], "obligations": []}
        return {"type": "checkpoint", "schemaVersion": SCHEMA_VERSION, "cursor": {"json": cursor}, **intent}

    def _resume(self, ref, reconcile):
        runtime = {"schemaVersions": [SCHEMA_VERSION], "goal": self.goal, "reuse": True}
        request = api(f"/runs/{ref}/resumes", runtime)
        self.epoch = request["epoch"]
        for doubt in request["doubts"]:
            result = reconcile(doubt["key"])
            # Where there is no trace of the effect, a person settles it on the request's page.
            if result is not None:
                self.send({"type": "effect.settled", "step": doubt["step"], "status": "ok", "result": {"json": result}})
                request = api(f"/runs/{ref}/resumes", runtime)
        if request["status"] == "waiting":
            print(f"Waiting for approval at {request['url']}", flush=True)
        while request["status"] == "waiting":
            time.sleep(0.5)
            request = api(f"/resumes/{request['id']}")
        if request["status"] not in ("ready", "approved"):
            raise Refused(request["status"], ", ".join(reason["code"] for reason in request["reasons"]))
        claim = api(f"/resumes/{request['id']}/claim", {"claimId": uuid.uuid4().hex})
        self.epoch, self.last_step = claim["epoch"], claim["nextStep"] - 1
        self.cursor = claim["checkpoint"]["cursor"]["json"]
        if claim["replanDue"]:
            # The agent starts over with fresh reads, and its effects so far are replayed.
            stale = [read["step"] for read in claim["refetch"]]
            self.cursor = None
            self.send({"type": "replan", "reason": {"text": "Starting over."}, "dropped": stale}, self._checkpoint(None))
