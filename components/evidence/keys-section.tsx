import { Archive, Ban, Download, KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { CopyButton } from "@/components/ui/copy-button";
import { type Column, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { SigningKeyView } from "@/lib/core/log/views";
import { PUBLIC_KEYS_URL } from "./urls";

const STATUSES = {
  signing: { tone: "ok", icon: KeyRound, children: "Signing" },
  retired: { tone: "neutral", icon: Archive, children: "Retired" },
  revoked: { tone: "danger", icon: Ban, children: "Revoked" },
} as const;

const ORIGINS = {
  created: "Made with the store",
  rotated: "Vouched for by an earlier key",
  recovered: "Replaced a lost key, so no earlier key vouches for it",
};

const COLUMNS: Column<SigningKeyView>[] = [
  {
    header: "Key",
    cell: ({ keyId, verifierKey }) => (
      <span className="flex items-center gap-1">
        <code>{keyId}</code>
        <CopyButton value={verifierKey} label="verifier key" />
      </span>
    ),
  },
  { header: "Status", cell: ({ status }) => <Badge {...STATUSES[status]} /> },
  {
    header: "What it signed",
    cell: ({ revokedFrom }) => (revokedFrom === null ? "Is trusted" : `Is trusted before log position ${revokedFrom}`),
  },
  { header: "Origin", cell: ({ how }) => (how ? ORIGINS[how] : "Not recorded") },
  { header: "Since", cell: ({ since }) => since && <Time value={since} /> },
];

export function KeysSection({ keys }: { keys: readonly SigningKeyView[] }): ReactNode {
  const download = (
    <a href={PUBLIC_KEYS_URL} download="intentlog-keys.json" className={buttonClass({ size: "sm" })}>
      <Download /> Download public keys
    </a>
  );
  return (
    <Section
      title="Signing keys"
      description="They are kept outside the database. An operator rotates or revokes them with the command “intentlog keys”."
      actions={download}
      flush
    >
      <Table label="Signing keys" columns={COLUMNS} rows={keys.toReversed()} rowKey={({ keyId }) => keyId} />
    </Section>
  );
}
