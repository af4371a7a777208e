"use client";

import "./no-eval";
import { useMutation } from "@tanstack/react-query";
import { FileArchive, KeyRound, LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { type BundleReport, readKeySet, verifyBundle } from "@/lib/verifier";
import { BundleResult } from "./bundle-result";
import { FileDrop } from "./file-drop";
import { PUBLIC_KEYS_URL } from "./urls";

interface Chosen {
  bundle?: File;
  keys?: { name: string; read(): Promise<string> };
}

const OWN_KEYS = { name: "The keys of this server", read: async () => (await fetch(PUBLIC_KEYS_URL)).text() };

/** A key file is a few hundred bytes a key. This keeps a bundle that was dropped there out of memory. */
const KEY_FILE_BYTES = 1024 * 1024;

export function BundleCheck(): ReactNode {
  const [chosen, setChosen] = useState<Chosen>({});
  const check = useMutation({
    networkMode: "always",
    mutationFn: async ({ bundle, keys }: Required<Chosen>): Promise<BundleReport> =>
      verifyBundle(bundle, readKeySet(await keys.read())),
  });

  function choose(change: Chosen): void {
    const { bundle, keys } = { ...chosen, ...change };
    setChosen({ bundle, keys });
    if (bundle && keys) check.mutate({ bundle, keys });
  }

  return (
    <div className="flex flex-col gap-4">
      <Card className="flex flex-col gap-3 p-4">
        <div className="grid gap-4 sm:grid-cols-2">
          <FileDrop
            label="Bundle"
            hint="Drop or choose a .tar file"
            icon={FileArchive}
            chosen={chosen.bundle?.name}
            onFile={(bundle) => choose({ bundle })}
          />
          <FileDrop
            label="Public keys"
            hint="The output of “intentlog keys export”, from a source that you trust"
            icon={KeyRound}
            chosen={chosen.keys?.name}
            onFile={(file) => choose({ keys: { name: file.name, read: () => file.slice(0, KEY_FILE_BYTES).text() } })}
          />
        </div>
        <div className="flex flex-wrap items-center justify-between gap-2">
          <p className="text-faint text-xs">
            Both files stay on your computer. Keys inside a bundle are never trusted by themselves.
          </p>
          <Button size="sm" onClick={() => choose({ keys: OWN_KEYS })}>
            Use this server's keys
          </Button>
        </div>
      </Card>
      {check.isPending && (
        <Notice role="status" icon={LoaderCircle}>
          Checking…
        </Notice>
      )}
      {check.error && (
        <Notice role="alert" tone="warn" title="Not checked">
          {check.error.message}
        </Notice>
      )}
      {check.data && <BundleResult report={check.data} />}
    </div>
  );
}
