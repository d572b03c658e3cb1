import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { localName } from "../../ui/format";
import { type Ontology, type Property, propertiesOf } from "../ontology/model";

const KEYWORDS = `SELECT DISTINCT WHERE OPTIONAL FILTER UNION MINUS BIND VALUES GRAPH SERVICE PREFIX ASK CONSTRUCT DESCRIBE
  FROM GROUP_BY ORDER_BY HAVING LIMIT OFFSET DESC EXISTS NOT_EXISTS`;
const FUNCTIONS = `COUNT SUM AVG MIN MAX SAMPLE GROUP_CONCAT BOUND COALESCE IF STR LANG DATATYPE IRI CONCAT CONTAINS STRSTARTS
  STRENDS STRLEN SUBSTR UCASE LCASE REGEX REPLACE ABS ROUND CEIL FLOOR NOW YEAR MONTH DAY`;
const WELL_KNOWN = `rdf:type rdfs:label rdfs:comment rdfs:subClassOf rdfs:domain rdfs:range owl:Class skos:altLabel xsd:string
  xsd:integer xsd:decimal xsd:double xsd:boolean xsd:date xsd:dateTime xsd:duration`;

const FIXED: Completion[] = [
  ...KEYWORDS.split(/\s+/).map((word) => ({ label: word.replace("_", " "), boost: -1 })),
  ...`${FUNCTIONS} ${WELL_KNOWN}`.split(/\s+/).map((label) => ({ label, boost: -2 })),
];

const NAME = String.raw`[\p{L}\p{N}_]`;
const WORD = new RegExp(String.raw`(?:[?$]|${NAME}*:)?${NAME}*`, "u");
const VARIABLE = new RegExp(String.raw`[?$]${NAME}+`, "gu");
const SUBJECT = new RegExp(String.raw`(?:[{}]|\.\s)\s*([?$]${NAME}+)(?:[^{}.]|\.\S)*$`, "u");

/** The properties of the class that the query gives to the subject of the statement being written. */
function likelyProperties(ontology: Ontology, query: string, before: string): Property[] {
  const subject = SUBJECT.exec(before)?.[1]?.slice(1);
  if (!subject) {
    return [];
  }
  const term = String.raw`(:${NAME}+|<[^<>\s]*>)`;
  const variable = String.raw`[?$]${subject}(?!${NAME})`;
  const typed = new RegExp(String.raw`${variable}\s+(?:a|rdf:type)\s+${term}`, "u").exec(query)?.[1];
  const link = new RegExp(String.raw`${term}\s+${variable}`, "u").exec(query)?.[1];
  const found = ontology.find(typed) ?? ontology.properties.find((property) => property.term === link)?.target;
  return found ? propertiesOf(found) : [];
}

function termOptions(ontology: Ontology, query: string, before: string): Completion[] {
  const classes = ontology.classes.map(({ term, description }) => ({
    label: term,
    detail: "class",
    info: description ?? undefined,
  }));
  if (/\s(a|rdf:type)\s+$/.test(before)) {
    return classes;
  }
  const likely = new Set(likelyProperties(ontology, query, before));
  const byTerm = new Map([...ontology.properties, ...likely].map((property) => [property.term, property]));
  const properties = [...byTerm.values()].map((property) => ({
    label: property.term,
    detail: property.target ? `→ ${property.target.name}` : localName(property.range ?? ""),
    info: property.description ?? undefined,
    boost: likely.has(property) ? 50 : 0,
  }));
  return [...properties, ...classes.map((option) => ({ ...option, boost: -1 })), ...FIXED];
}

export function complete(ontology: Ontology | undefined, context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(WORD) ?? { from: context.pos, text: "" };
  // A lone "a" is a whole keyword, which a completion must not take over.
  if (!context.explicit && (word.text === "" || word.text === "a" || /^\d/.test(word.text))) {
    return null;
  }
  const query = context.state.doc.toString();
  const before = query.slice(0, word.from);
  if (/^[?$]/.test(word.text)) {
    const variables = new Set(`${before} ${query.slice(context.pos)}`.match(VARIABLE));
    return { from: word.from, options: [...variables].map((label) => ({ label })) };
  }
  const options = ontology ? termOptions(ontology, query, before) : FIXED;
  return {
    from: word.from,
    options: word.text.startsWith(":") ? options.filter(({ label }) => /^[:<]/.test(label)) : options,
  };
}
