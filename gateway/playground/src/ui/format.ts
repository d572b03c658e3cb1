export const collator = new Intl.Collator(undefined, { numeric: true });
export const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A name of the catalog as words: claim_count is "claim count". */
export function words(name: string): string {
  return name.replaceAll("_", " ");
}

/** So that one pattern finds a word in unitPrice and in unit_price. */
export function underscored(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1_$2");
}

export function hasHangul(text: string): boolean {
  return /\p{Script=Hangul}/u.test(text);
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;
}

export function moment(timestamp: string): string {
  return new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function localName(iri: string): string {
  return iri.slice(Math.max(iri.lastIndexOf("#"), iri.lastIndexOf("/")) + 1) || iri;
}

/** A test of whether texts hold every word of a search, whatever the case and however Hangul is composed. */
export function matcher(search: string): (...texts: (string | null | undefined)[]) => boolean {
  const fold = (text: string) => text.normalize("NFKD").toLowerCase();
  const wanted = fold(search).split(/\s+/).filter(Boolean);
  return (...texts) => {
    const all = wanted.length > 0 ? fold(texts.join(" ")) : "";
    return wanted.every((word) => all.includes(word));
  };
}

/** An IRI of the namespace without its base: lots/42 for a row, and :Lot for a term. Other text stays as it is. */
export function shortIri(text: string, base: string): string {
  return (text.startsWith(base) && text.slice(base.length).replace(/^schema#/, ":")) || text;
}
