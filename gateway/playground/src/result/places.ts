// Tells from a result's columns whether it can be drawn on a map.
import type { Json } from "../api/json";
import type { Table } from "../api/types";
import { underscored } from "../ui/format";
import { measuresOf, textOf } from "./cells";

export type Places =
  | { kind: "coordinates"; latitude: string; longitude: string }
  | { kind: "shapes"; column: string }
  | { kind: "countries"; column: string };

const LATITUDE = /(^|_)(lat|latitude)$|위도$/i;
const LONGITUDE = /(^|_)(lon|lng|long|longitude)$|경도$/i;
const COUNTRY = /(^|_)(country|nation)(_?(name|code|iso\d?))?$|(국가|나라)(명|코드)?$/i;
const SHAPE = /^(MULTI)?(POINT|LINESTRING|POLYGON)\s*(Z\s*)?\(|^\{.*"coordinates"\s*:/is;

/** WKT or GeoJSON, less the reference system that GeoSPARQL or PostGIS puts in front. */
export function shapeText(value: Json | undefined): string {
  return textOf(value).replace(/^\s*(<[^>]*CRS84>|SRID=4326;)\s*/i, "");
}

export function degrees(value: Json | undefined, most: number): number | undefined {
  const angle = Number(textOf(value) || NaN);
  return Math.abs(angle) <= most ? angle : undefined;
}

export function findPlaces(table: Table): Places | undefined {
  const find = (name: RegExp, fits: (value: Json) => boolean) =>
    table.columns.find((column) => {
      const values = table.rows.map((row) => row[column.name] ?? null).filter((value) => value !== null);
      return name.test(underscored(column.name)) && values.length > 0 && values.every(fits);
    })?.name;

  const latitude = find(LATITUDE, (value) => degrees(value, 90) !== undefined);
  const longitude = find(LONGITUDE, (value) => degrees(value, 180) !== undefined);
  if (latitude && longitude) {
    return { kind: "coordinates", latitude, longitude };
  }
  const shapes = find(/^/, (value) => SHAPE.test(shapeText(value)));
  if (shapes) {
    return { kind: "shapes", column: shapes };
  }
  // A country can have only one shade.
  const country = find(COUNTRY, (value) => typeof value === "string");
  const isOncePerRow = country && new Set(table.rows.map((row) => row[country])).size === table.rows.length;
  return isOncePerRow && measuresOf(table).length > 0 ? { kind: "countries", column: country } : undefined;
}
