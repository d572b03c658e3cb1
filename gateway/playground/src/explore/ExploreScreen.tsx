import { useRef } from "preact/hooks";
import { Kept } from "../ui/Kept";
import { SubNav } from "../ui/SubNav";
import { MetricsPage } from "./metrics/MetricsPage";
import { useOntology } from "./ontology/model";
import { OntologyPage } from "./ontology/OntologyPage";
import { SparqlPage } from "./sparql/SparqlPage";

const PAGES = [
  { id: "ontology", label: "Ontology" },
  { id: "sparql", label: "SPARQL" },
  { id: "metrics", label: "Metrics" },
] as const;

export function ExploreScreen({ place }: { place: string[] }) {
  const { id: page } = PAGES.find(({ id }) => id === place[0]) ?? PAGES[0];
  const ontology = useOntology();
  // What is chosen on a page stays so while another is shown.
  const chosen = useRef<Record<string, string | undefined>>({}).current;
  chosen[page] = place[1] ?? chosen[page];

  return (
    <>
      <SubNav screen="explore" pages={PAGES} current={page} />
      <Kept shown={page === "ontology"}>
        <OntologyPage ontology={ontology} term={chosen.ontology} />
      </Kept>
      <Kept shown={page === "sparql"}>
        <SparqlPage ontology={ontology} term={chosen.sparql} />
      </Kept>
      <Kept shown={page === "metrics"}>
        <MetricsPage name={chosen.metrics} />
      </Kept>
    </>
  );
}
