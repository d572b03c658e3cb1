import { useState } from "preact/hooks";
import type { Metric } from "../../api/types";
import { linkTo } from "../../shell/route";
import { useWorkspace } from "../../shell/workspace";
import { matcher } from "../../ui/format";
import { SearchBox } from "../../ui/SearchBox";
import { Empty, Loaded } from "../../ui/states";
import { usePages } from "../../ui/usePages";
import { useView } from "../../ui/useView";
import { MetricExplorer } from "./MetricExplorer";
import { titleOf } from "./query";

const PAGE_SIZE = 100;

function MetricList({ metrics, current }: { metrics: Metric[]; current: Metric }) {
  const { namespace } = useWorkspace();
  const [text, setText] = useState("");
  const matches = matcher(text);
  const hits = metrics.filter((metric) =>
    matches(metric.name, titleOf(metric), metric.description, ...metric.synonyms),
  );
  const { shown, pager } = usePages(hits, PAGE_SIZE);
  return (
    <aside class="side" aria-label="Metrics">
      <SearchBox label="Search metrics" value={text} onInput={setText} />
      {hits.length === 0 && <p class="note">No metric matches.</p>}
      <ul class="side-list">
        {shown.map((metric) => (
          <li key={metric.name}>
            <a
              href={linkTo(namespace.name, "explore", "metrics", metric.name)}
              aria-current={metric === current ? "page" : undefined}
            >
              {titleOf(metric)}
            </a>
          </li>
        ))}
      </ul>
      {pager}
    </aside>
  );
}

export function MetricsPage({ name }: { name?: string }) {
  return (
    <Loaded from={useView<Metric>("metrics", { order: "name" })}>
      {(metrics) => {
        const current = metrics.find((metric) => metric.name === name) ?? metrics[0];
        return current ? (
          <div class="split">
            <MetricList metrics={metrics} current={current} />
            <MetricExplorer key={current.name} metric={current} all={metrics} />
          </div>
        ) : (
          <Empty icon="chart" title="No metric is defined yet">
            A steward defines one with <code>coa.create_metric</code>, or approves a suggested one under Review.
          </Empty>
        );
      }}
    </Loaded>
  );
}
