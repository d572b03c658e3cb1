import { useWorkspace } from "../shell/workspace";
import { SubNav } from "../ui/SubNav";
import { ActionsPage } from "./ActionsPage";
import { DriftPage } from "./DriftPage";
import { FindingsPage } from "./findings/FindingsPage";
import { JobsPage } from "./JobsPage";
import { ProposalPage } from "./proposals/ProposalPage";
import { ProposalsPage } from "./proposals/ProposalsPage";

const PAGES = [
  { id: "findings", label: "Findings" },
  { id: "proposals", label: "Proposals" },
  { id: "drift", label: "Drift" },
  { id: "jobs", label: "Jobs" },
  { id: "actions", label: "Actions" },
] as const;

export function ReviewScreen({ place }: { place: string[] }) {
  const { isSteward, role } = useWorkspace();
  if (!isSteward) {
    return (
      <ActionsPage footnote={`Findings, proposals, drift and jobs are for stewards, and ${role} is a reader here.`} />
    );
  }
  const { id: page } = PAGES.find(({ id }) => id === place[0]) ?? PAGES[0];
  return (
    <>
      <SubNav screen="review" pages={PAGES} current={page} />
      {page === "findings" && <FindingsPage />}
      {page === "proposals" && (place[1] ? <ProposalPage key={place[1]} id={place[1]} /> : <ProposalsPage />)}
      {page === "drift" && <DriftPage />}
      {page === "jobs" && <JobsPage />}
      {page === "actions" && <ActionsPage />}
    </>
  );
}
