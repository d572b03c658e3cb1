import { useWorkspace } from "../shell/workspace";
import { counted } from "../ui/format";
import { Listing } from "../ui/Listing";
import { ProblemNote } from "../ui/states";
import { TaskButton } from "../ui/TaskButton";
import { toast } from "../ui/toast";
import { useTask } from "../ui/useTask";

export interface ShadowedAction {
  name: string;
  description: string | null;
  samples: number;
  accuracy: number | null;
}

function recordOf({ samples, accuracy }: ShadowedAction): string {
  return samples > 0 ? `${counted(samples, "decision")}, ${Math.floor(100 * (accuracy ?? 0))}% right` : "none yet";
}

/** The actions that change nothing yet. coa refuses to promote one that has not passed its gate, and says why. */
export function Shadow({ actions, onPromoted }: { actions: ShadowedAction[]; onPromoted: () => void }) {
  const { client } = useWorkspace();
  const task = useTask();
  const promote = async (name: string) => {
    await client.call("promote_action", { name });
    toast(`${name} is now enforced`);
    onPromoted();
  };

  return (
    <>
      <header>
        <h2>In shadow</h2>
        <p class="muted">
          These only record what they would have decided. Once enough decisions are marked right, one can be promoted,
          and its runs then change data.
        </p>
      </header>
      <ProblemNote problem={task.problem} />
      <Listing
        label="In shadow"
        items={actions}
        columns={[
          ["Action", ({ name, description }) => [<strong>{name}</strong>, <small>{description}</small>]],
          ["Marked", recordOf],
          [
            "",
            ({ name }) => (
              <div class="row end">
                <TaskButton task={task} work={() => promote(name)}>
                  Promote
                </TaskButton>
              </div>
            ),
          ],
        ]}
      />
    </>
  );
}

/** Whether the decision on a run in shadow was right. */
export function Marks({ run, onMarked }: { run: number; onMarked: () => void }) {
  const { client } = useWorkspace();
  const task = useTask();
  const mark = (approve: boolean) => client.call("review_action", { run, approve }).then(onMarked);
  return (
    <>
      <div class="row">
        <TaskButton task={task} work={() => mark(true)}>
          Mark right
        </TaskButton>
        <TaskButton task={task} work={() => mark(false)}>
          Mark wrong
        </TaskButton>
      </div>
      <ProblemNote problem={task.problem} />
    </>
  );
}
