import { useMemo, useState } from "preact/hooks";
import { matcher } from "../../ui/format";
import { SearchBox } from "../../ui/SearchBox";
import { usePages } from "../../ui/usePages";
import type { OntologyClass } from "./model";

const PAGE_SIZE = 100;

interface Hit {
  found: OntologyClass;
  /** The property that matched, where the class itself did not. */
  via?: string;
}

/** Matches in names come first, then those in descriptions, then those in properties. */
function search(classes: OntologyClass[], text: string): Hit[] {
  const matches = matcher(text);
  const ranks: [Hit[], Hit[], Hit[], Hit[]] = [[], [], [], []];
  for (const found of classes) {
    if (matches(found.name, found.label, found.table_name, ...found.synonyms)) {
      ranks[found.name.toLowerCase() === text.trim().toLowerCase() ? 0 : 1].push({ found });
    } else if (matches(found.description)) {
      ranks[2].push({ found });
    } else {
      const via = found.properties.find(({ name, label, synonyms }) => matches(name, label, ...synonyms))?.name;
      ranks[3].push(...(via ? [{ found, via }] : []));
    }
  }
  return ranks.flat();
}

interface Props {
  classes: OntologyClass[];
  selected?: OntologyClass;
  onSelect: (term: string) => void;
}

export function ClassList({ classes, selected, onSelect }: Props) {
  const [text, setText] = useState("");
  const hits = useMemo(() => search(classes, text), [classes, text]);
  const { shown, pager, rewind } = usePages(hits, PAGE_SIZE);
  return (
    <aside class="side" aria-label="Classes">
      <form
        onInput={rewind}
        onSubmit={(event) => {
          event.preventDefault();
          onSelect(hits[0]?.found.term ?? "");
        }}
      >
        <SearchBox label="Search the ontology" value={text} onInput={setText} />
      </form>
      {hits.length === 0 && <p class="note">No class or property matches.</p>}
      <ul class="side-list">
        {shown.map(({ found, via }) => (
          <li key={found.iri}>
            <button type="button" aria-current={found === selected || undefined} onClick={() => onSelect(found.term)}>
              {found.name} {via && <small>has {via}</small>}
            </button>
          </li>
        ))}
      </ul>
      {pager}
    </aside>
  );
}
