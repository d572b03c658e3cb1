import { useMemo } from "preact/hooks";
import type { Entity, EntityGraph } from "../api/types";
import { useWorkspace } from "../shell/workspace";
import { counted, localName } from "../ui/format";
import type { Drawing } from "../ui/Network";
import { lazy } from "../ui/states";

const Network = lazy(() => import("../ui/Network"));
const MOST_NODES = 80;
const MOST_NODES_IN_SHORT_VIEW = 20;

function labelOf({ iri, label }: Entity): string {
  return label ?? localName(iri);
}

function drawingOf({ entities, relationships }: EntityGraph): Drawing & { types: string[] } {
  const nearest = entities.toSorted((a, b) => (a.depth ?? 0) - (b.depth ?? 0)).slice(0, MOST_NODES);
  const drawn = new Set(nearest.map(({ iri }) => iri));
  const types = [...new Set(nearest.map(({ type_label }) => type_label ?? ""))];
  return {
    types,
    nodes: nearest.map((entity) => ({
      id: entity.iri,
      label: labelOf(entity),
      group: types.indexOf(entity.type_label ?? ""),
      central: entity.depth === 0,
    })),
    edges: relationships
      .filter(({ subject, object }) => drawn.has(subject) && drawn.has(object))
      .map(({ subject, label, object }) => ({ source: subject, target: object, label: label ?? "" })),
  };
}

/** Entities and their relationships. The one that is picked becomes the subject of the next question. */
export function GraphView({ graph }: { graph: EntityGraph }) {
  const { subject, setSubject } = useWorkspace();
  const drawing = useMemo(() => drawingOf(graph), [graph]);
  const pick = (iri: string) => {
    const entity = graph.entities.find((other) => other.iri === iri);
    setSubject(entity ? { iri, label: labelOf(entity) } : null);
  };
  const isCut = graph.truncated || drawing.nodes.length < graph.entities.length;
  const summary = `${isCut ? "The nearest " : ""}${counted(drawing.nodes.length, "entity", "entities")}`;

  return (
    <>
      <div class={`graph-view ${drawing.nodes.length > MOST_NODES_IN_SHORT_VIEW ? "tall" : ""}`}>
        <Network label={summary} drawing={drawing} selected={subject?.iri} inline onSelect={pick} />
      </div>
      <div class="caption">
        <span>{summary}</span>
        {drawing.types.map(
          (type, index) =>
            type && (
              <span key={type} class="legend-item" style={{ "--swatch": `var(--series-${(index % 10) + 1})` }}>
                {type}
              </span>
            ),
        )}
        <select
          class="push"
          aria-label="Entity to ask about"
          value={drawing.nodes.find(({ id }) => id === subject?.iri)?.id ?? ""}
          onChange={({ currentTarget }) => pick(currentTarget.value)}
        >
          <option value="">Ask about…</option>
          {drawing.nodes.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </select>
      </div>
    </>
  );
}
