import { linkTo } from "../../shell/route";
import { useWorkspace } from "../../shell/workspace";
import { Badge } from "../../ui/Badge";
import { moment } from "../../ui/format";
import { Listing } from "../../ui/Listing";
import { Page } from "../../ui/Page";
import { Empty, Loaded, ProblemNote } from "../../ui/states";
import { TaskButton } from "../../ui/TaskButton";
import { useTask } from "../../ui/useTask";
import { useView } from "../../ui/useView";

export interface Proposal {
  id: number;
  strategy: string;
  status: "open" | "accepted";
  base_version: number | null;
  accepted_version: number | null;
  created_at: string;
  created_by: string;
}

export const PROPOSAL_COLUMNS = "id,strategy,status,base_version,accepted_version,created_at,created_by";

export function ProposalsPage() {
  const { client, namespace } = useWorkspace();
  const proposals = useView<Proposal>("proposals", { select: PROPOSAL_COLUMNS, order: "-id" });
  const task = useTask();
  const linkOf = (id: number) => linkTo(namespace.name, "review", "proposals", id);
  const induce = async () => (location.hash = linkOf(await client.call<number>("induce")));

  return (
    <Page
      title="Proposals"
      about={`A proposal turns the approved findings into the next version.${namespace.version ? ` Version ${namespace.version} is published.` : ""}`}
      tools={
        <TaskButton task={task} work={induce} look="primary">
          New proposal
        </TaskButton>
      }
    >
      <ProblemNote problem={task.problem} />
      <Loaded from={proposals}>
        {(items) =>
          items.length === 0 ? (
            <Empty icon="graph" title="No proposal yet" />
          ) : (
            <Listing
              label="Proposals"
              items={items}
              columns={[
                ["Proposal", ({ id }) => <a href={linkOf(id)}>Proposal {id}</a>],
                ["Status", ({ status }) => <Badge value={status} />],
                ["Version", ({ accepted_version }) => accepted_version],
                ["Strategy", ({ strategy }) => strategy],
                ["Made", ({ created_at, created_by }) => `${moment(created_at)} by ${created_by}`],
              ]}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
