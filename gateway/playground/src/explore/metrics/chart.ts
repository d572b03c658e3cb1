import { approximate, isNumeric } from "../../api/json";
import type { Table } from "../../api/types";
import { textOf } from "../../result/cells";
import { type Choice, titleOf } from "./query";

const MOST_BARS = 50;
const MOST_COLOURS = 10;

/**
 * Lines over time or bars by group, with a second dimension as colour. Each metric gets a chart, since their units
 * differ. There is no chart where rows would share a mark.
 */
export function chartsOf({ columns, rows }: Table, { metrics, grain, dimensions }: Choice): object[] {
  const groupings = dimensions.length + (grain ? 1 : 0);
  const [axis, series] = columns.slice(0, groupings).map(({ name }) => name);
  const distinct = (name: string) => new Set(rows.map((row) => textOf(row[name]))).size;
  const isCrowded = (series && distinct(series) > MOST_COLOURS) || (axis && !grain && distinct(axis) > MOST_BARS);
  if (!axis || groupings > 2 || rows.length < 2 || isCrowded) {
    return [];
  }

  return metrics.map((metric, index) => {
    const values = rows.map((row) => {
      const value = row[columns[groupings + index]?.name ?? ""];
      const group = (name = "") => textOf(row[name] ?? "(none)");
      return { axis: group(axis), series: group(series), value: isNumeric(value) ? approximate(value) : null };
    });
    const value = {
      field: "value",
      type: "quantitative",
      title: titleOf(metric) + (metric.unit ? ` (${metric.unit})` : ""),
    };
    const colour = series ? { field: "series", title: series } : undefined;
    const position = grain
      ? { x: { field: "axis", type: "temporal", title: null, scale: { type: "utc" } }, y: value }
      : { y: { field: "axis", sort: null }, x: value, ...(colour && { yOffset: { field: "series" } }) };
    const period = grain ? { type: "temporal", formatType: "utc", format: "%Y-%m-%d" } : {};
    const tooltip = [{ field: "axis", title: axis, ...period }, ...(colour ? [colour] : []), { ...value, format: "," }];
    return {
      data: { values },
      mark: grain ? "line" : "bar",
      encoding: { ...position, ...(colour && { color: colour }), tooltip },
    };
  });
}
