import { approximate, isNumeric, type Json, printJson } from "../api/json";
import type { Column, Row, Table } from "../api/types";
import { collator, underscored } from "../ui/format";

const LABELLING_NUMBER = /(^|[_ ])(id|key|code|no|num|number|year|zip|phone)$|^(연도|년도)$|번호$|코드$/i;

export function textOf(value: Json | undefined): string {
  if (value === null || value === undefined) {
    return "";
  }
  return typeof value === "string" ? value : printJson(value);
}

export function isNumberColumn({ name }: Column, rows: Row[]): boolean {
  return rows.some((row) => isNumeric(row[name])) && rows.every((row) => isNumeric(row[name] ?? 0));
}

/** The columns of numbers that count or measure, unlike keys and years. */
export function measuresOf({ columns, rows }: Table): Column[] {
  return columns.filter((column) => isNumberColumn(column, rows) && !LABELLING_NUMBER.test(underscored(column.name)));
}

/** Separates thousands, and drops the run of zeros that SQL's division leaves. It works on the text, to lose no digit. */
export function grouped(digits: string): string {
  return digits
    .replace(/(\.\d*?)0{6,}$/, "$1")
    .replace(/\.$/, "")
    .replace(/^-?\d+/, (whole) => (whole === "-0" ? whole : BigInt(whole).toLocaleString("en")));
}

export function compareCells(a: Json, b: Json): number {
  if (isNumeric(a) && isNumeric(b)) {
    // Numbers that one double stands for differ in their later digits.
    return approximate(a) - approximate(b) || Math.sign(approximate(a)) * textOf(a).localeCompare(textOf(b), "en");
  }
  return collator.compare(textOf(a), textOf(b));
}
