import type { Citation } from "../api/ask";

interface Props {
  citations: Citation[];
  /** Keeps the element ids of one answer apart from those of the others. */
  scope: string;
}

function reveal(id: string): void {
  const source = document.getElementById(id) as HTMLDetailsElement;
  source.open = true;
  source.querySelector("summary")?.focus();
}

/** Text in which each [1] that has a citation opens it. */
export function CitingText({ text, citations, scope }: Props & { text: string }) {
  const parts = text.split(/(\[\d+\])/).map((part) => {
    const cited = citations.find(({ id }) => part === `[${id}]`);
    return cited ? (
      <button
        type="button"
        class="cite"
        aria-label={`Source ${cited.id}`}
        onClick={() => reveal(`${scope}-${cited.id}`)}
      >
        {cited.id}
      </button>
    ) : (
      part
    );
  });
  return <>{parts}</>;
}

/** A quote is on one line, however its passage is wrapped. */
function patternOf(quote: string): RegExp {
  return new RegExp(quote.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"));
}

function Passage({ text, quote }: Citation) {
  const found = quote ? patternOf(quote).exec(text) : null;
  return (
    <blockquote>
      {found ? [text.slice(0, found.index), <mark>{found[0]}</mark>, text.slice(found.index + found[0].length)] : text}
    </blockquote>
  );
}

export function Citations({ citations, scope }: Props) {
  if (citations.length === 0) {
    return null;
  }
  return (
    <section class="card sources" aria-label="Sources">
      {citations.map((citation) => (
        <details key={citation.id} id={`${scope}-${citation.id}`}>
          <summary>
            <span class="cite">{citation.id}</span> <strong>{citation.document}</strong>{" "}
            <span class="muted">
              {[citation.heading, citation.page && `page ${citation.page}`].filter(Boolean).join(" · ")}
            </span>
          </summary>
          <Passage {...citation} />
        </details>
      ))}
    </section>
  );
}
