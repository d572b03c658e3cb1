// The first keyword of a SPARQL query, which decides the formats that its answer can have. coa does the parsing.

const PROLOGUE_PART = /\s+|#[^\r\n]*|<[^>]*>|BASE|PREFIX|[^\s:<#{(*?$]{0,256}:/iy;
const FORM = /(?:SELECT|ASK|CONSTRUCT|DESCRIBE)/iy;

export function formOf(query: string): string | undefined {
  // What follows PREFIX is a name, even if it starts like a keyword.
  let inPrefix = false;
  for (let at = 0; ; at = PROLOGUE_PART.lastIndex) {
    FORM.lastIndex = PROLOGUE_PART.lastIndex = at;
    const form = inPrefix ? undefined : FORM.exec(query)?.[0];
    if (form !== undefined) return form.toUpperCase();
    const part = PROLOGUE_PART.exec(query)?.[0];
    if (part === undefined) return undefined;
    if (part.toUpperCase() === 'PREFIX') inPrefix = true;
    else if (part.startsWith('<')) inPrefix = false;
  }
}
