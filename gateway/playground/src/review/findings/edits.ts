// How each kind of finding is edited: its fields, and the calls that store them.
import type { Client } from "../../api/client";
import { Problem } from "../../api/http";
import type { Json } from "../../api/json";
import { qualified } from "../../api/sql";
import { textOf } from "../../result/cells";
import type { FieldProps, Values } from "../../ui/FormDialog";

export interface Finding {
  id: number;
  kind: string;
  target: string;
  evidence: string | null;
  origin: string;
  confidence: Json;
}

export interface Edit {
  fields: FieldProps[];
  save: (values: Values) => Promise<unknown>;
}

interface Words {
  description: string | null;
  synonyms: string[] | null;
}

interface Key {
  table_schema: string;
  table_name: string;
  columns: string[];
}

type Join = Record<`${"from" | "to"}_${"schema" | "table"}`, string> & Record<`${"from" | "to"}_columns`, string[]>;
type Members = Record<string, Json | undefined>;

const RULES =
  "lessThan, lessThanOrEquals or equals with a column; minInclusive, minExclusive, maxInclusive or maxExclusive with a value.";

const MEMBERS: Record<string, FieldProps[]> = {
  filter: [
    {
      name: "predicate",
      label: "Keep the rows where",
      code: true,
      hint: "It takes the place of the table’s other filters.",
    },
  ],
  class: [
    { name: "predicate", label: "The rows where", code: true },
    { name: "description", label: "Description", optional: true },
  ],
  metric: [
    { name: "expression", label: "Expression", code: true },
    { name: "filter", label: "Only where", code: true, optional: true },
    { name: "time_column", label: "Time column", code: true, optional: true },
    { name: "description", label: "Description", optional: true },
  ],
  rule: [
    { name: "constraint", label: "Constraint", code: true, hint: RULES },
    { name: "column", label: "Other column", code: true, optional: true },
    { name: "value", label: "Value", code: true, optional: true },
  ],
};

const EDITABLE = [
  "table",
  "column",
  "key",
  "join",
  "description",
  "label",
  "synonyms",
  "meanings",
  ...Object.keys(MEMBERS),
];

export function isEditable({ kind }: Finding): boolean {
  return EDITABLE.includes(kind);
}

function lines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

function listField(name: string, label: string, items: string[]): FieldProps {
  return { name, label, value: items.join("\n"), lines: Math.min(8, items.length + 1), hint: "One on each line." };
}

async function rowOf<T>(client: Client, view: string, { id }: Finding, signal: AbortSignal): Promise<T> {
  const [row] = await client.view<T>(view, { id: String(id) }, signal);
  if (!row) {
    throw new Problem({
      message: "this finding is no longer there",
      hint: "A scan or another steward has removed it.",
    });
  }
  return row;
}

function editOfValue(kind: string, value: Json, store: (value: unknown) => Promise<unknown>): Edit {
  const members = MEMBERS[kind];
  if (members) {
    const old = value as Members;
    return {
      fields: members.map((field) => ({ ...field, value: textOf(old[field.name]) })),
      save: (values) =>
        store({ ...old, ...Object.fromEntries(members.map(({ name }) => [name, values(name) || null])) }),
    };
  }
  if (kind === "meanings") {
    const codes = Object.entries(value as Record<string, string[]>);
    const wordsOf = (text: string) => lines(text.replaceAll(",", "\n"));
    return {
      fields: codes.map(([code, said], index) => ({
        name: `code${index}`,
        label: `${code} means`,
        value: said.join(", "),
        optional: true,
      })),
      save: (values) => {
        const edited = codes.map(([code], index) => [code, wordsOf(values(`code${index}`))] as const);
        return store(Object.fromEntries(edited.filter(([, said]) => said.length > 0)));
      },
    };
  }
  return kind === "synonyms"
    ? { fields: [listField("words", "Synonyms", value as string[])], save: (values) => store(lines(values("words"))) }
    : {
        fields: [{ name: "text", label: kind === "label" ? "Label" : "Description", value: textOf(value), lines: 3 }],
        save: (values) => store(values("text")),
      };
}

/** A steward's key or join takes the place of the finding, which is rejected if it is still pending afterwards. */
async function replace(client: Client, { id }: Finding, name: string, parameters: object): Promise<void> {
  await client.call(name, parameters);
  if ((await client.view("pending", { id: String(id) })).length > 0) {
    await client.post("review", { reject: [id] });
  }
}

function editOfWords(client: Client, { id, target }: Finding, words: Words): Edit {
  return {
    fields: [
      { name: "description", label: "Description", value: words.description, lines: 3, optional: true },
      { ...listField("synonyms", "Synonyms", words.synonyms ?? []), lines: 3, optional: true },
    ],
    save: async (values) => {
      await client.call("annotate", {
        target,
        description: values("description"),
        synonyms: lines(values("synonyms")),
      });
      await client.post("review", { approve: [id] });
    },
  };
}

function editOfKey(client: Client, finding: Finding, key: Key): Edit {
  return {
    fields: [listField("columns", "Columns", key.columns)],
    save: (values) =>
      replace(client, finding, "set_key", {
        target: qualified(key.table_schema, key.table_name),
        columns: lines(values("columns")),
      }),
  };
}

function editOfJoin(client: Client, finding: Finding, join: Join): Edit {
  return {
    fields: [
      listField("from", `Columns of ${join.from_table}`, join.from_columns),
      { name: "table", label: "Refer to the table", value: qualified(join.to_schema, join.to_table), code: true },
      listField("to", "By its columns", join.to_columns),
    ],
    save: (values) =>
      replace(client, finding, "set_join", {
        from_table: qualified(join.from_schema, join.from_table),
        from_columns: lines(values("from")),
        to_table: values("table"),
        to_columns: lines(values("to")),
      }),
  };
}

export async function editOf(client: Client, finding: Finding, signal: AbortSignal): Promise<Edit> {
  const { id, kind } = finding;
  const rowIn = <T>(view: string) => rowOf<T>(client, view, finding, signal);
  switch (kind) {
    case "table":
    case "column":
      return editOfWords(client, finding, await rowIn<Words>(`${kind}s`));
    case "key":
      return editOfKey(client, finding, await rowIn<Key>("keys"));
    case "join":
      return editOfJoin(client, finding, await rowIn<Join>("joins"));
    default: {
      const { value } = await rowIn<{ value: Json }>("suggestions");
      return editOfValue(kind, value, (edited) => client.call("edit_suggestion", { id, value: edited }));
    }
  }
}
