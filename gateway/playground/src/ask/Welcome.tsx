import type { Metric } from "../api/types";
import { useWorkspace } from "../shell/workspace";
import { hasHangul, sentence, words } from "../ui/format";
import { useView } from "../ui/useView";

const MOST_STARTERS = 6;

function startersOf(verified: { question: string }[], metrics: Metric[], classes: { label: string }[]): string[] {
  const ofMetrics = metrics.map(({ name, time_column, synonyms }, index) => {
    const korean = synonyms.find(hasHangul);
    if (korean && index % 2 === 1) {
      return time_column ? `올해 월별 ${korean}` : korean;
    }
    return sentence(words(name)) + (time_column ? " by month this year" : "");
  });
  const starters = [
    ...verified.map(({ question }) => question),
    ...ofMetrics,
    ...classes.map(({ label }) => `${sentence(label)} count`),
  ];
  return [...new Set(starters)].slice(0, MOST_STARTERS);
}

/** An empty conversation, with questions made from what the namespace defines. */
export function Welcome({ onAsk }: { onAsk: (text: string) => void }) {
  const { namespace, role } = useWorkspace();
  const verified = useView<{ question: string }>("verified_questions", { select: "question", limit: "2" }).value;
  const metrics = useView<Metric>("metrics", { select: "name,time_column,synonyms", order: "name", limit: "4" }).value;
  const classes = useView<{ label: string | null; table_name: string | null }>("classes", {
    select: "label,table_name",
    order: "table_name,name",
    limit: String(MOST_STARTERS),
  }).value?.flatMap(({ label, table_name }) => (label && table_name ? [{ label }] : []));

  return (
    <div class="welcome">
      <h1>Ask about {namespace.name}</h1>
      <p class="muted">Each answer says how the question was read, and uses only the rows that {role} may read.</p>
      <div class="starters">
        {verified &&
          metrics &&
          classes &&
          startersOf(verified, metrics, classes).map((text) => (
            <button key={text} type="button" class="button choice" onClick={() => onAsk(text)}>
              {text}
            </button>
          ))}
      </div>
    </div>
  );
}
