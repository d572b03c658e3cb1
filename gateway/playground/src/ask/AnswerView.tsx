import { useId, useMemo } from "preact/hooks";
import type { Answer } from "../api/ask";
import { approximate } from "../api/json";
import { ResultView } from "../result/ResultView";
import { useWorkspace } from "../shell/workspace";
import { Code } from "../ui/Code";
import { Candidate, candidateOf } from "./Candidate";
import { Citations, CitingText } from "./Citations";
import { SaveVerified } from "./SaveVerified";

// With more, the rows are a list of records, of which a chart shows little.
const MOST_CHARTED_COLUMNS = 4;

export function AnswerView({ answer, question, stored }: { answer: Answer; question: string; stored: boolean }) {
  const { isSteward } = useWorkspace();
  const id = useId();
  const { columns, rows, reading, rationale, confidence, chart, graph, sql, sparql } = answer;
  const table = useMemo(() => (columns?.length && rows ? { columns, rows } : undefined), [columns, rows]);
  const citations = answer.citations ?? [];
  const isAnswered = answer.status === "answered";
  // An explanation is more than its query, so saving that would not give the same answer.
  const query = answer.tier === 3 ? null : (sparql ?? sql);
  const action = candidateOf(answer);

  return (
    <>
      <p class={`answer ${answer.status}`}>
        <CitingText text={answer.answer} citations={citations} scope={id} />
      </p>
      {isAnswered && reading && (
        <details class="reading">
          <summary>
            <strong>Read as:</strong> {reading}
          </summary>
          {confidence != null && (
            <p>
              <strong>Confidence {approximate(confidence).toFixed(2)}.</strong> {rationale}
            </p>
          )}
          {stored && sql && <Code text={sql} />}
        </details>
      )}
      {answer.partial && <p class="notice">This answer is partial: its rows were cut off, or a step did not finish.</p>}
      {action && <Candidate action={action} />}
      {!stored && !action && (
        <ResultView
          title={question}
          charts={chart && [chart]}
          tableLeads={answer.tier === 2 && (columns?.length ?? 0) > MOST_CHARTED_COLUMNS}
          {...{ table, graph, sql, sparql }}
          tools={isSteward && isAnswered && query && <SaveVerified question={question} query={query} />}
        />
      )}
      <Citations citations={citations} scope={id} />
    </>
  );
}
