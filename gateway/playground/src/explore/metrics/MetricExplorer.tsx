import { useCallback, useState } from "preact/hooks";
import type { Metric } from "../../api/types";
import { ResultView } from "../../result/ResultView";
import { useWorkspace } from "../../shell/workspace";
import { Facts } from "../../ui/Facts";
import { counted } from "../../ui/format";
import { Page } from "../../ui/Page";
import { Loaded, ProblemNote } from "../../ui/states";
import { useLoad } from "../../ui/useLoad";
import { chartsOf } from "./chart";
import { Controls, type Dimension } from "./Controls";
import { type Choice, MOST_ROWS, queryMetrics, titleOf } from "./query";

export function MetricExplorer({ metric, all }: { metric: Metric; all: Metric[] }) {
  const { client } = useWorkspace();
  const [choice, setChoice] = useState<Choice>({
    metrics: [metric],
    grain: metric.time_column ? "month" : "",
    dimensions: [],
    filter: "",
  });
  const dimensions = useLoad(
    useCallback(
      (signal) => client.rows<Dimension>("dimensions", { metric: metric.name }, signal),
      [client, metric.name],
    ),
  );
  const result = useLoad(
    useCallback(
      async (signal) => {
        const outcome = await queryMetrics(client, choice, signal);
        return { ...outcome, charts: outcome.isCut ? [] : chartsOf(outcome.table, choice) };
      },
      [client, choice],
    ),
  );
  const repeating = dimensions.value?.find(
    ({ dimension, repeats_rows }) => repeats_rows && choice.dimensions.includes(dimension),
  );

  return (
    <Page title={titleOf(metric)} about={metric.description}>
      <Facts
        facts={[
          ["Definition", <code>{metric.expression}</code>],
          ["Only where", metric.filter && <code>{metric.filter}</code>],
          ["Time", metric.time_column && <code>{metric.time_column}</code>],
          ["Unit", metric.unit],
          ["Also called", metric.synonyms.join(", ")],
        ]}
      />
      <Controls choice={choice} metrics={all} dimensions={dimensions.value ?? []} onChange={setChoice} />
      <ProblemNote problem={result.value && dimensions.problem} retry={dimensions.reload} />
      {repeating && (
        <p class="notice">
          A row can belong to several groups of {repeating.dimension}, so they may add up to more than the total.
        </p>
      )}
      {result.value?.isCut && (
        <p class="notice">These are the first {counted(MOST_ROWS, "row")}. A filter or a longer period gives fewer.</p>
      )}
      <Loaded from={result} label="Running">
        {({ table, charts, sql }) => <ResultView title={metric.name} {...{ table, charts, sql }} />}
      </Loaded>
    </Page>
  );
}
