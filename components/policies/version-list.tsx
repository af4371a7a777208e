import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { HostileText } from "@/components/ui/hostile-text";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import type { VersionUse } from "@/lib/core/policies/views";
import { plural } from "@/lib/core/text";

interface VersionListProps {
  versions: readonly VersionUse[];
  chosen: string | undefined;
  hrefOf(version: string | undefined): string;
}

export function VersionList({ versions, chosen, hrefOf }: VersionListProps): ReactNode {
  const item = (version: string | undefined, children: ReactNode): ReactNode => (
    <li key={version ?? ""}>
      <Link
        href={hrefOf(version)}
        aria-current={version === chosen ? "page" : undefined}
        className="-outline-offset-2 block px-4 py-2 hover:bg-subtle aria-[current]:bg-accent-soft"
      >
        {children}
      </Link>
    </li>
  );
  return (
    <Section title="Versions" flush>
      <ul className="max-h-[70dvh] divide-y overflow-y-auto">
        {item(undefined, <span className="font-medium">All versions</span>)}
        {versions.map(({ version, registeredAt, allowed, denied }) =>
          item(
            version,
            <>
              <HostileText text={version} layout="line" mono className="font-medium" />
              <span className="block text-muted text-xs">
                {registeredAt ? <Time value={registeredAt} precision="minute" /> : "Not registered"}
              </span>
              <span className="block text-muted text-xs">
                {plural(allowed + denied, "call")}, {plural(denied, "denial")}
              </span>
            </>,
          ),
        )}
      </ul>
    </Section>
  );
}
