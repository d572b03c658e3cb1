import { useState } from "preact/hooks";
import { Badge } from "../../ui/Badge";
import { counted, matcher, words } from "../../ui/format";
import { Listing } from "../../ui/Listing";
import { SearchBox } from "../../ui/SearchBox";
import { Empty } from "../../ui/states";

export interface Difference {
  change: string;
  kind: string;
  term: string;
  aspect: string | null;
  before: string | null;
  after: string | null;
}

export function Differences({ differences }: { differences: Difference[] }) {
  const [text, setText] = useState("");
  if (differences.length === 0) {
    return <Empty icon="checked" title="It changes nothing" />;
  }
  const matches = matcher(text);
  return (
    <>
      <div class="row">
        <h2>{counted(differences.length, "difference")}</h2>
        <span class="push" />
        <SearchBox label="Search differences" value={text} onInput={setText} />
      </div>
      <Listing
        label="Differences"
        items={differences.filter(({ change, kind, term, before, after }) =>
          matches(change, kind, term, before, after),
        )}
        columns={[
          ["Change", ({ change }) => <Badge value={change} />],
          [
            "Term",
            ({ term, kind, aspect }) => [
              <code>{term}</code>,
              <small>{words(aspect ? `${kind}: ${aspect}` : kind)}</small>,
            ],
          ],
          ["Before", ({ before }) => before && <del>{before}</del>],
          ["After", ({ after }) => after && <ins>{after}</ins>],
        ]}
      />
    </>
  );
}
