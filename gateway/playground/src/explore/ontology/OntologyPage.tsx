import { useMemo } from "preact/hooks";
import { linkTo } from "../../shell/route";
import { useWorkspace } from "../../shell/workspace";
import { counted } from "../../ui/format";
import { Empty, lazy, Loaded } from "../../ui/states";
import type { Load } from "../../ui/useLoad";
import { ClassDetail } from "./ClassDetail";
import { ClassList } from "./ClassList";
import type { Ontology } from "./model";
import { around, drawingOf, MOST_DRAWN, mostLinked } from "./neighbourhood";

const Network = lazy(() => import("../../ui/Network"));

function Browser({ ontology, term }: { ontology: Ontology; term?: string }) {
  const { namespace, setSubject } = useWorkspace();
  const selected = ontology.find(term);
  const hub = useMemo(() => mostLinked(ontology), [ontology]);
  const centre = ontology.classes.length > MOST_DRAWN ? (selected ?? hub) : undefined;
  const drawing = useMemo(() => drawingOf(centre ? around(centre) : ontology.classes), [ontology, centre]);
  const total = counted(ontology.classes.length, "class", "classes");
  const summary = centre ? `${drawing.nodes.length} of ${total}, around ${centre.name}` : total;

  const select = (reference: string) => {
    const chosen = ontology.find(reference);
    if (chosen) {
      setSubject(chosen.table_name ? { iri: chosen.iri, label: chosen.name } : null);
      location.hash = linkTo(namespace.name, "explore", "ontology", chosen.term);
    }
  };

  return (
    <div class="split ontology">
      <ClassList classes={ontology.classes} selected={selected} onSelect={select} />
      <section class="stage" aria-label="Graph">
        <Network label={summary} drawing={drawing} selected={selected?.term} onSelect={select} />
        <div class="caption">
          <span>{summary}</span>
          {drawing.nodes.some(({ group }) => group === 0) && <span class="legend-item">table</span>}
          {drawing.nodes.some(({ group }) => group === 1) && (
            <span class="legend-item second">defined or imported</span>
          )}
          {drawing.edges.some(({ dashed }) => dashed) && <span>⇢ subclass of</span>}
          {!selected && <span class="push">Select a class to read about it</span>}
        </div>
      </section>
      {selected && <ClassDetail key={selected.iri} shown={selected} onSelect={select} />}
    </div>
  );
}

export function OntologyPage({ ontology, term }: { ontology: Load<Ontology>; term?: string }) {
  return (
    <Loaded from={ontology} label="Reading the ontology">
      {(loaded) =>
        loaded.classes.length > 0 ? (
          <Browser ontology={loaded} term={term} />
        ) : (
          <Empty icon="graph" title="No ontology is published yet">
            A steward makes one under Review: scan the sources, approve the findings, and accept a proposal.
          </Empty>
        )
      }
    </Loaded>
  );
}
