import { linkTo } from "../../shell/route";
import { useWorkspace } from "../../shell/workspace";
import { Facts } from "../../ui/Facts";
import { localName } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { usePages } from "../../ui/usePages";
import { type OntologyClass, type Property, propertiesOf } from "./model";
import { SampleRows } from "./SampleRows";

const PAGE_LINKS = 30;

interface Props {
  shown: OntologyClass;
  onSelect: (term: string) => void;
}

function Links({ shown, onSelect }: Props) {
  const { shown: links, pager } = usePages(shown.links, PAGE_LINKS);
  const end = (other: OntologyClass) =>
    other === shown ? (
      other.name
    ) : (
      <button type="button" class="link" onClick={() => onSelect(other.term)}>
        {other.name}
      </button>
    );
  return (
    <section>
      <h3>Links</h3>
      <ul class="terms">
        {links.map(({ from, to, property }) => (
          <li>
            {end(from)} <code class="muted">{property?.name ?? "is a"} →</code> {end(to)}
          </li>
        ))}
      </ul>
      {pager}
    </section>
  );
}

function Literal({ name, range, description, meanings }: Property) {
  return (
    <li>
      <code>{name}</code> <span class="muted">{localName(range ?? "").replace(/^xsd:/, "")}</span>
      {description && <small>{description}</small>}
      {Object.entries(meanings ?? {}).map(([code, said]) => (
        <small key={code}>
          <code>{code}</code> = {said.join(", ")}
        </small>
      ))}
    </li>
  );
}

export function ClassDetail({ shown, onSelect }: Props) {
  const { namespace, askAbout } = useWorkspace();
  const literals = propertiesOf(shown).filter(({ target }) => !target);
  return (
    <aside class="detail" aria-label={`About ${shown.name}`}>
      <header>
        <h2>{shown.name}</h2>
        <p class="muted">{shown.description}</p>
      </header>
      <div class="row">
        {shown.table_name && (
          <button type="button" class="button primary" onClick={() => askAbout({ iri: shown.iri, label: shown.name })}>
            <Icon name="chat" />
            Ask about these
          </button>
        )}
        <a class="button" href={linkTo(namespace.name, "explore", "sparql", shown.term)}>
          <Icon name="code" />
          Query
        </a>
      </div>
      <Facts
        facts={[
          ["Table", shown.table_name && <code>{`${shown.table_schema ?? ""}.${shown.table_name}`}</code>],
          ["Where", shown.condition && <code>{shown.condition}</code>],
          ["Also called", shown.synonyms.join(", ")],
          ["IRI", shown.term.startsWith("<") && <code>{shown.iri}</code>],
        ]}
      />
      {shown.table_name && <SampleRows of={shown} />}
      {shown.links.length > 0 && <Links shown={shown} onSelect={onSelect} />}
      {literals.length > 0 && (
        <section>
          <h3>Properties</h3>
          <ul class="terms">
            {literals.map((property) => (
              <Literal key={property.iri} {...property} />
            ))}
          </ul>
        </section>
      )}
    </aside>
  );
}
