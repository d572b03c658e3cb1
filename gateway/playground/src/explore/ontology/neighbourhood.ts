import type { Drawing } from "../../ui/Network";
import type { Ontology, OntologyClass } from "./model";

/** More than this cannot be read at once, so a larger ontology is drawn one part at a time. */
export const MOST_DRAWN = 40;
const ENOUGH_DRAWN = 20;
const FURTHER_NEIGHBOURS = 3;

function byLinks(a: OntologyClass, b: OntologyClass): number {
  return b.links.length - a.links.length;
}

export function mostLinked({ classes }: Ontology): OntologyClass | undefined {
  return classes.toSorted(byLinks)[0];
}

/** A class and its neighbours, the best connected first. Where they are few, some of theirs fill the picture. */
export function around(centre: OntologyClass): OntologyClass[] {
  const found = new Set([centre]);
  for (const member of found) {
    const neighbours = new Set(member.links.map(({ from, to }) => (from === member ? to : from)));
    const room = member === centre ? MOST_DRAWN - 1 : Math.min(FURTHER_NEIGHBOURS, ENOUGH_DRAWN - found.size);
    const unseen = [...neighbours].filter((neighbour) => !found.has(neighbour)).sort(byLinks);
    unseen.slice(0, Math.max(0, room)).forEach((neighbour) => found.add(neighbour));
  }
  return [...found];
}

export function drawingOf(classes: OntologyClass[]): Drawing {
  const drawn = new Set(classes);
  const links = classes.flatMap((start) => start.links.filter(({ from, to }) => from === start && drawn.has(to)));
  return {
    nodes: classes.map(({ term, name, condition, table_name }) => ({
      id: term,
      label: name,
      group: condition || !table_name ? 1 : 0,
    })),
    edges: links.map(({ from, to, property }) => ({
      source: from.term,
      target: to.term,
      label: property?.name ?? "",
      dashed: !property,
    })),
  };
}
