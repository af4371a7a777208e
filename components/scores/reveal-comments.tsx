"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { useContentScope } from "@/components/content/content-scope";

/** Include it while a comment is hidden. Once a reason is given, the page is rendered again with the comments. */
export function RevealComments(): null {
  const { access } = useContentScope();
  const router = useRouter();
  useEffect(() => {
    if (access === "open") router.refresh();
  }, [access, router]);
  return null;
}
