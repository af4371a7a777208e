import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { currentVisit } from "@/app/_server/visit";
import { signOutAction } from "@/app/(entry)/sign-in/actions";
import { WaitingProvider } from "@/components/approvals/waiting-count";
import { ProjectsProvider } from "@/components/shell/current-project";
import { parseTheme, THEME_COOKIE } from "@/components/shell/preferences";
import { Shell } from "@/components/shell/shell";
import { listProjects } from "@/lib/features/projects/list-projects";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const visit = await currentVisit();
  // Next can render a page without its layout, so each page checks the session, and sends a stranger to sign in.
  if (!visit) return children;
  const { ctx, actor } = visit;
  const theme = parseTheme((await cookies()).get(THEME_COOKIE)?.value);
  return (
    <ProjectsProvider projects={await listProjects(ctx, actor)} lastProject={actor.project}>
      <WaitingProvider>
        <Shell userName={actor.name} signOut={signOutAction} initialTheme={theme}>
          {children}
        </Shell>
      </WaitingProvider>
    </ProjectsProvider>
  );
}
