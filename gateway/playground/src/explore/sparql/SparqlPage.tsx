import { useCallback, useMemo, useRef, useState } from "preact/hooks";
import { ResultView } from "../../result/ResultView";
import { useWorkspace } from "../../shell/workspace";
import { Icon } from "../../ui/Icon";
import { Page } from "../../ui/Page";
import { lazy, Loaded, Loading } from "../../ui/states";
import { type Load, useLoad } from "../../ui/useLoad";
import { type Ontology, type OntologyClass, propertiesOf } from "../ontology/model";
import { runSparql } from "./run";

const Editor = lazy(() => import("./Editor"));
const STARTER_PROPERTIES = 5;

function starterFor(shown?: OntologyClass): string {
  if (!shown) {
    return "SELECT * WHERE {\n  ?subject ?predicate ?object\n}\nLIMIT 100";
  }
  const optional = propertiesOf(shown)
    .filter(({ target, term }) => !target && term.startsWith(":") && term !== ":row")
    .slice(0, STARTER_PROPERTIES)
    .map(({ term }) => `  OPTIONAL { ?row ${term} ?${term.slice(1)} }\n`);
  return `SELECT * WHERE {\n  ?row a ${shown.term} .\n${optional.join("")}}\nLIMIT 100`;
}

/** Runs while it is shown, so taking it away cancels the query. */
function Run({ query, onStop }: { query: string; onStop: () => void }) {
  const { client, namespace } = useWorkspace();
  const base = namespace.base_iri;
  const run = useLoad(useCallback((signal) => runSparql(client, query, base, signal), [client, query, base]));
  if (!run.value && !run.problem) {
    return (
      <div class="row">
        <Loading label="Running" />
        <button type="button" class="button" onClick={onStop}>
          Stop
        </button>
      </div>
    );
  }
  return <Loaded from={run}>{(outcome) => <ResultView title="sparql" {...outcome} />}</Loaded>;
}

export function SparqlPage({ ontology, term }: { ontology: Load<Ontology>; term?: string }) {
  const { value: model, problem } = ontology;
  // A new version of the ontology must not take away what the user has typed.
  const first = useRef<Ontology>();
  const known = (first.current ??= model);
  const initial = useMemo(
    () => starterFor(known?.find(term) ?? known?.classes.find(({ table_name }) => table_name)),
    [known, term],
  );
  const text = useRef<string>();
  const isReady = Boolean(known ?? problem);
  const [started, setStarted] = useState<{ query: string; at: number }>();
  const start = () => setStarted({ query: text.current ?? initial, at: performance.now() });

  return (
    <Page
      title="SPARQL"
      about="The query is compiled to SQL and runs with your rights. Type “:” for the ontology’s terms."
    >
      <div class="card query-card">
        {isReady ? (
          <Editor initial={initial} ontology={model} onChange={(typed) => (text.current = typed)} onRun={start} />
        ) : (
          <Loading />
        )}
        <div class="caption">
          <span>
            <kbd>Ctrl</kbd> <kbd>Space</kbd> completes
          </span>
          <span>
            <kbd>Ctrl</kbd> <kbd>Enter</kbd> runs
          </span>
          <button type="button" class="button primary push" disabled={!isReady} onClick={start}>
            <Icon name="play" />
            Run
          </button>
        </div>
      </div>
      {started && <Run key={started.at} query={started.query} onStop={() => setStarted(undefined)} />}
    </Page>
  );
}
