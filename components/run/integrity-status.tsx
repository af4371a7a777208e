"use client";

import clsx from "clsx";
import { LoaderCircle, RotateCw, ShieldQuestionMark, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import { IntegrityBadge } from "@/components/runs/integrity-badge";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { plural } from "@/lib/core/text";
import { useRun } from "./run-context";

const FAILURES_LISTED = 3;

export function IntegrityStatus(): ReactNode {
  const { run, verification } = useRun();
  const { check, isChecking, error, checkAgain } = verification;
  const newer = check?.checkedAt ? run.records - check.checkedRecords : 0;
  return (
    <span role="status" aria-label="Integrity" className="inline-flex flex-wrap items-center gap-x-2">
      {check ? (
        <IntegrityBadge
          integrity={check.integrity === "verified" && newer > 0 ? "unchecked" : check.integrity}
          reconstructed={run.reconstructed}
        />
      ) : error && !isChecking ? (
        <Badge tone="warn" icon={ShieldQuestionMark}>
          Check did not finish
        </Badge>
      ) : (
        <Badge icon={LoaderCircle}>Checking…</Badge>
      )}
      {check?.checkedAt && (
        <span className={clsx("text-faint text-xs", newer <= 0 && "max-sm:sr-only")}>
          <span className="max-sm:sr-only">
            checked <Time value={check.checkedAt} precision="minute" />
          </span>
          {newer > 0 && `, ${plural(newer, "newer record")} not checked`}
        </span>
      )}
      <Button
        variant="ghost"
        size="icon"
        className="-ml-1.5"
        aria-label="Verify again"
        title="Verify again"
        disabled={isChecking}
        onClick={checkAgain}
      >
        <RotateCw className={isChecking ? "size-3.5 animate-spin" : "size-3.5"} />
      </Button>
    </span>
  );
}

/** Says in words what is wrong with the evidence, or with the page's view of it. */
export function RunNotices(): ReactNode {
  const { run, verification, pollError } = useRun();
  const failures = verification.check?.failures ?? [];
  return (
    <>
      {failures.length > 0 && (
        <Notice
          role="alert"
          tone="danger"
          icon={ShieldX}
          title="The evidence is broken. What this page shows may have been changed."
        >
          <ul>
            {failures.slice(0, FAILURES_LISTED).map(({ code, position, message }) => (
              <li key={`${code}/${position}/${message}`}>
                <HostileText text={message} />{" "}
                {position !== null && (
                  <Link className="link" href={`/runs/${run.ref}?position=${position}`}>
                    Show the place
                  </Link>
                )}
              </li>
            ))}
            {failures.length > FAILURES_LISTED && (
              <li>And {failures.length - FAILURES_LISTED} more, which the command “intentlog verify” lists.</li>
            )}
          </ul>
        </Notice>
      )}
      {verification.error && (
        <Notice role="alert" tone="warn">
          This run has not been verified. {verification.error.message}
        </Notice>
      )}
      {pollError && (
        <Notice role="alert" tone="warn">
          This page is not up to date. {pollError.message}
        </Notice>
      )}
    </>
  );
}
