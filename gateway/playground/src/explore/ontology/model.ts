import { useCallback } from "preact/hooks";
import { useWorkspace } from "../../shell/workspace";
import { collator } from "../../ui/format";
import { type Load, useLoad } from "../../ui/useLoad";

interface Described {
  name: string;
  iri: string;
  label: string | null;
  description: string | null;
  synonyms: string[];
}

interface ClassRow extends Described {
  table_schema: string | null;
  table_name: string | null;
  key_columns: string[] | null;
  superclasses: string[];
  condition: string | null;
}

interface PropertyRow extends Described {
  class: string | null;
  range: string | null;
  columns: string[] | null;
  role: string | null;
  meanings: Record<string, string[]> | null;
}

export interface Property extends PropertyRow {
  /** As a query writes it. */
  term: string;
  /** The class that it links to. */
  target?: OntologyClass;
}

export interface Link {
  from: OntologyClass;
  to: OntologyClass;
  /** None for the link from a subclass to its superclass. */
  property?: Property;
}

export interface OntologyClass extends ClassRow {
  term: string;
  properties: Property[];
  /** Those that start or end here. */
  links: Link[];
}

export interface Ontology {
  /** By name. */
  classes: OntologyClass[];
  properties: Property[];
  /** Takes an IRI, a term or a name. */
  find: (reference?: string | null) => OntologyClass | undefined;
}

function termOf(iri: string, base: string): string {
  const vocabulary = `${base}schema#`;
  const name = iri.slice(vocabulary.length);
  return iri.startsWith(vocabulary) && /^[\p{L}\p{N}_]+$/u.test(name) ? `:${name}` : `<${iri}>`;
}

function assemble(classRows: ClassRow[], propertyRows: PropertyRow[], base: string): Ontology {
  const classes = classRows
    .map((row): OntologyClass => ({ ...row, term: termOf(row.iri, base), properties: [], links: [] }))
    .sort((a, b) => collator.compare(a.name, b.name));
  const index = new Map<string, OntologyClass>();
  // A bare name goes to the namespace's own class before an imported one.
  for (const found of classes) {
    index.set(found.iri, found).set(found.term, found);
    if (found.term.startsWith(":") || !index.has(found.name)) {
      index.set(found.name, found);
    }
  }
  const find: Ontology["find"] = (reference) => index.get(reference ?? "");
  const connect = (from?: OntologyClass, to?: OntologyClass, property?: Property) => {
    if (from && to) {
      const link = { from, to, property };
      new Set([from, to]).forEach((end) => end.links.push(link));
    }
  };

  const properties = propertyRows.map((row): Property => ({
    ...row,
    term: termOf(row.iri, base),
    target: find(row.range),
  }));
  for (const property of properties) {
    find(property.class)?.properties.push(property);
    connect(find(property.class), property.target, property);
  }
  for (const subclass of classes) {
    subclass.superclasses.forEach((superclass) => connect(subclass, find(superclass)));
  }
  return { classes, properties, find };
}

/** A class's own properties, then those of its superclasses. */
export function propertiesOf(start: OntologyClass): Property[] {
  const line = new Set([start]);
  for (const member of line) {
    member.links.filter(({ from, property }) => from === member && !property).forEach(({ to }) => line.add(to));
  }
  const all = [...line].flatMap(({ properties }) => properties);
  return all.filter((property, index) => all.findIndex(({ iri }) => iri === property.iri) === index);
}

const DESCRIBED = "name,iri,label,description,synonyms";

export function useOntology(): Load<Ontology> {
  const { client, namespace } = useWorkspace();
  return useLoad(
    useCallback(
      async (signal) => {
        const [classes, properties] = await Promise.all([
          client.view<ClassRow>(
            "classes",
            { select: `${DESCRIBED},table_schema,table_name,key_columns,superclasses,condition`, order: "iri" },
            signal,
          ),
          client.view<PropertyRow>(
            "properties",
            { select: `${DESCRIBED},class,range,columns,role,meanings`, order: "name,class,iri" },
            signal,
          ),
        ]);
        return assemble(classes, properties, namespace.base_iri);
      },
      [client, namespace.base_iri],
    ),
    namespace.version,
  );
}
