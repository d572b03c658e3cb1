import { stringify } from 'csv-stringify/sync';

import type { Json } from '../json.js';

export interface Table {
  // Left out, the keys of the first row.
  columns?: string[] | undefined;
  rows: Json[];
}

// A spreadsheet runs text that starts with one of these as a formula, and some trim it first.
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

export function csvOf({ columns, rows }: Table): string {
  const records = rows.map((row) => (row.isObject ? row.members() : new Map([['value', row]])));
  const names = columns ?? [...(records[0]?.keys() ?? [])];
  const lines = [names.map(asText), ...records.map((record) => names.map((name) => cellOf(record.get(name))))];
  // Without the BOM, Excel reads Korean as mojibake. In some locales it also splits at semicolons.
  return stringify(names.length === 0 ? [] : lines, {
    bom: true,
    record_delimiter: 'windows',
    quoted_match: /[;\t\r\n]/,
  });
}

function cellOf(value: Json | undefined): string {
  if (value === undefined || value.text === 'null') return '';
  return value.text.startsWith('"') ? asText(JSON.parse(value.text) as string) : value.text;
}

function asText(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}
