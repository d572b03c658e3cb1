import type { Json } from "../api/json";
import { textOf } from "../result/cells";
import { useWorkspace } from "../shell/workspace";
import { Badge } from "../ui/Badge";
import { moment, words } from "../ui/format";
import { Listing } from "../ui/Listing";
import { Page } from "../ui/Page";
import { Empty, Loaded, ProblemNote } from "../ui/states";
import { TaskButton } from "../ui/TaskButton";
import { usePolling } from "../ui/usePolling";
import { useTask } from "../ui/useTask";
import { useView } from "../ui/useView";

interface Job {
  id: number;
  kind: string;
  status: string;
  stage: string | null;
  done: number | null;
  total: number | null;
  submitted_by: string;
  submitted_at: string;
  result: Record<string, Json> | number | null;
  error: string | null;
}

const [BUSY_POLL_MS, IDLE_POLL_MS] = [700, 15_000];

function isActive({ status }: Job): boolean {
  return status === "queued" || status === "running";
}

function Progress(job: Job) {
  const { status, stage, done, total, result, error } = job;
  if (status === "running") {
    return (
      <>
        {total ? <progress aria-label="Progress" value={done ?? 0} max={total} /> : <progress aria-label="Progress" />}
        <small>{[stage, total && `${done ?? 0} of ${total}`].filter(Boolean).join(": ")}</small>
      </>
    );
  }
  const counts = typeof result === "object" ? Object.entries(result ?? {}) : [["proposal", result] as const];
  return (
    <small class="lines">
      {error ?? counts.map(([name, value]) => `${words(name)}: ${textOf(value)}`).join(" · ")}
    </small>
  );
}

export function JobsPage() {
  const { client } = useWorkspace();
  const jobs = useView<Job>("jobs", { order: "-id" });
  usePolling(jobs, jobs.value?.some(isActive) ? BUSY_POLL_MS : IDLE_POLL_MS);
  const task = useTask();
  const start = (kind: string) => () => client.post("jobs", { kind }).then(jobs.reload);
  const button = (label: string, name: string, { id }: Job) => (
    <TaskButton task={task} look="quiet" work={() => client.call(name, { job: id }).then(jobs.reload)}>
      {label}
    </TaskButton>
  );

  const tools = (
    <>
      <TaskButton task={task} work={start("enrich")}>
        Enrich with a model
      </TaskButton>
      <TaskButton task={task} work={start("scan")} look="primary">
        Scan the sources
      </TaskButton>
    </>
  );
  return (
    <Page title="Jobs" about="Long work runs in the background, and goes on if you leave." tools={tools}>
      <ProblemNote problem={task.problem} />
      <Loaded from={jobs}>
        {(items) =>
          items.length === 0 ? (
            <Empty icon="clock" title="No job has run yet" />
          ) : (
            <Listing
              label="Jobs"
              items={items}
              columns={[
                [
                  "Job",
                  ({ id, kind, submitted_at, submitted_by }) => [
                    <strong>{`${words(kind)} ${id}`}</strong>,
                    <small>{`${moment(submitted_at)} by ${submitted_by}`}</small>,
                  ],
                ],
                ["Status", ({ status }) => <Badge value={status} />],
                ["Progress", (job) => <Progress {...job} />],
                [
                  "",
                  (job) => (
                    <span class="row end unbroken">
                      {(job.status === "failed" || job.status === "cancelled") && button("Retry", "retry_job", job)}
                      {isActive(job) ? button("Cancel", "cancel_job", job) : button("Remove", "drop_job", job)}
                    </span>
                  ),
                ],
              ]}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
