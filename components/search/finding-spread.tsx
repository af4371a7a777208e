"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Locked } from "@/components/content/access-prompt";
import { useContentScope } from "@/components/content/content-scope";
import { fetchApi } from "@/components/content/run-api";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { maskSecrets } from "@/lib/core/content/secrets";
import type { Spread, ValueSpread } from "@/lib/core/search/views";
import { plural } from "@/lib/core/text";
import { pivotHref, searchHref } from "./links";

function ByValue({ project, value, runs, acted, onlyRead, complete }: ValueSpread & { project: string }): ReactNode {
  return (
    <p>
      <Link href={searchHref(project, value)} className="link">
        {!complete && "At least "}
        {plural(runs, "run")} with <HostileText text={maskSecrets(value)} mono />
      </Link>
      <span className="block text-muted">
        {acted} acted on it, {onlyRead} only read it{!complete && ". Time ran out: open the search to go on"}.
      </span>
    </p>
  );
}

/** How far the source of a steered write has reached. It goes inside the run's `ContentScope`. */
export function FindingSpread({ id, project }: { id: string; project: string }): ReactNode {
  const { access } = useContentScope();
  const { data, error } = useQuery<Spread>({
    queryKey: ["spread", id, access],
    queryFn: async ({ signal }) => (await fetchApi(`/findings/${id}/spread`, { signal })).json(),
  });
  if (!data)
    return (
      <p className={error ? "text-danger" : "text-faint"}>{error?.message ?? "Looking through the other runs…"}</p>
    );
  const { bytes, values } = data;
  return (
    <DescriptionList>
      <Description term="By bytes">
        <Link href={pivotHref(project, "digest", bytes.digest)} className="link">
          {bytes.partial && "At least "}
          {plural(bytes.runs, "run")} with the same result
        </Link>
        {!bytes.partial && bytes.firstSeen && bytes.lastSeen && (
          <span className="block text-muted">
            First seen <Time value={bytes.firstSeen} precision="minute" />, last{" "}
            <Time value={bytes.lastSeen} precision="minute" />.
          </span>
        )}
      </Description>
      <Description term="By value">
        {values.map((value) => (
          <ByValue key={value.value} project={project} {...value} />
        ))}
        {values.length === 0 &&
          (data.access === "open" ? "The content that held the value is no longer kept." : <Locked />)}
      </Description>
    </DescriptionList>
  );
}
