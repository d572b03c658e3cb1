import type { Step } from "../api/ask";
import { approximate } from "../api/json";
import { counted, words } from "../ui/format";
import { Icon, type IconName } from "../ui/Icon";

const ICONS: Record<string, IconName> = { ok: "check", failed: "alert", ambiguous: "alert" };

function duration(steps: Step[]): string {
  const ms = steps.reduce((sum, step) => sum + approximate(step.duration_ms ?? 0), 0);
  return ms < 1 ? "<1 ms" : ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** The steps are in view while they happen, and fold away once the answer is there. */
export function Steps({ steps, running }: { steps: Step[]; running: boolean }) {
  if (!running && steps.length === 0) {
    return null;
  }
  return (
    <details class="steps" open={running}>
      <summary>
        {running ? [<span class="spinner" />, "Working…"] : `${counted(steps.length, "step")} in ${duration(steps)}`}
      </summary>
      <ol>
        {steps.map((step, index) => (
          <li key={index} data-status={step.status}>
            <Icon name={ICONS[step.status] ?? "dash"} />
            <strong>{words(step.step)}</strong>
            <span>{[step.status === "ok" ? "" : step.status, step.detail].filter(Boolean).join(": ")}</span>
            <time>{duration([step])}</time>
          </li>
        ))}
      </ol>
    </details>
  );
}
