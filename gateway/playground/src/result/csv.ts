import { isNumeric, type Json } from "../api/json";
import type { Table } from "../api/types";
import { textOf } from "./cells";

// A spreadsheet takes text that starts so for a formula, unless an apostrophe comes first.
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;

function field(value: Json | undefined): string {
  const text = textOf(value);
  if (value === null || value === undefined || isNumeric(value)) {
    return text;
  }
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function toCsv({ columns, rows }: Table): string {
  const names = columns.map(({ name }) => name);
  const lines = [names, ...rows.map((row) => names.map((name) => row[name]))];
  // Without the byte order mark, Excel reads Korean in the system's code page.
  return `\uFEFF${lines.map((line) => `${line.map(field).join(",")}\r\n`).join("")}`;
}

export function downloadCsv(table: Table, title: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([toCsv(table)], { type: "text/csv;charset=utf-8" }));
  link.download = `${
    title
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) ?? "rows"
  }.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
