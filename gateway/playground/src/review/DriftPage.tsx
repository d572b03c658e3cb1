import { useCallback, useState } from "preact/hooks";
import { linkTo } from "../shell/route";
import { useWorkspace } from "../shell/workspace";
import { Badge } from "../ui/Badge";
import { Facts } from "../ui/Facts";
import { sentence } from "../ui/format";
import { Listing } from "../ui/Listing";
import { Page } from "../ui/Page";
import { Empty, Loaded, ProblemNote } from "../ui/states";
import { TaskButton } from "../ui/TaskButton";
import { useLoad } from "../ui/useLoad";
import { useTask } from "../ui/useTask";

const AFFECTED = ["classes", "properties", "metrics", "views"] as const;

interface Change extends Record<(typeof AFFECTED)[number], string[] | null> {
  kind: string;
  table_schema: string | null;
  table_name: string | null;
  column_name: string | null;
  detail: string | null;
}

export function DriftPage() {
  const { client, namespace } = useWorkspace();
  const [options, setOptions] = useState({ rows: true });
  const drift = useLoad(useCallback((signal) => client.rows<Change>("drift", { options }, signal), [client, options]));
  const task = useTask();
  const followRenames = async () =>
    (location.hash = linkTo(namespace.name, "review", "proposals", await client.call<number>("follow_renames")));

  const tools = (
    <>
      <label class="row">
        <input type="checkbox" checked={options.rows} onChange={() => setOptions({ rows: !options.rows })} />
        Read rows too
      </label>
      <button type="button" class="button" onClick={() => setOptions({ ...options })}>
        Check again
      </button>
      {drift.value?.some(({ kind }) => kind.endsWith("_renamed")) && (
        <TaskButton task={task} work={followRenames} look="primary">
          Follow the renames
        </TaskButton>
      )}
    </>
  );
  return (
    <Page
      title="Drift"
      about="What has changed in the sources since the last accepted proposal, and what it affects."
      tools={tools}
    >
      <ProblemNote problem={task.problem} />
      <Loaded from={drift} label="Checking the sources">
        {(changes) =>
          changes.length === 0 ? (
            <Empty icon="checked" title="The sources match the ontology" />
          ) : (
            <Listing
              label="Drift"
              items={changes}
              columns={[
                ["Change", ({ kind }) => <Badge value={kind} />],
                [
                  "Where",
                  ({ table_schema, table_name, column_name, detail }) => [
                    <code>{[table_schema, table_name, column_name].filter(Boolean).join(".")}</code>,
                    <small>{detail}</small>,
                  ],
                ],
                [
                  "Affects",
                  (change) => <Facts facts={AFFECTED.map((list) => [sentence(list), change[list]?.join(", ")])} />,
                ],
              ]}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
