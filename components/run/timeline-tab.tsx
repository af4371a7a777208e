"use client";

import type { ContextType, ReactNode } from "react";
import { OriginArcs } from "@/components/origins/origin-arcs";
import { Card } from "@/components/ui/card";
import { SidePanel } from "./side-panel";
import { Timeline } from "./timeline";
import { RenderedWindows } from "./use-entries";

export function TimelineTab({ rendered }: { rendered: ContextType<typeof RenderedWindows> }): ReactNode {
  return (
    <RenderedWindows value={rendered}>
      <Card className="relative flex min-h-96 flex-1 basis-0 overflow-hidden">
        <Timeline overlay={<OriginArcs />} />
        <SidePanel />
      </Card>
      {/* The browser then reads the rows in one go, and does not stop on the way to paint and run scripts. */}
      <link rel="expect" href="#after-timeline" blocking="render" />
      <span id="after-timeline" hidden />
    </RenderedWindows>
  );
}
