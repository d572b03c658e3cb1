import { geoArea } from "d3-geo";
import type { Geometry, Position } from "geojson";
import { parse as parseWkt } from "wellknown";
import type { Row } from "../api/types";
import { findCountry } from "./atlas";
import { textOf } from "./cells";
import { degrees, type Places, shapeText } from "./places";

/** On a sphere, a ring that runs the other way encloses the rest of the world. */
function wound(rings: Position[][]): Position[][] {
  return geoArea({ type: "Polygon", coordinates: rings }) > 2 * Math.PI
    ? rings.map((ring) => ring.toReversed())
    : rings;
}

function parseShape(text: string): Geometry | undefined {
  try {
    const shape = (text.startsWith("{") ? JSON.parse(text) : parseWkt(text)) as Geometry | null;
    if (shape?.type === "Polygon") {
      return { ...shape, coordinates: wound(shape.coordinates) };
    }
    if (shape?.type === "MultiPolygon") {
      return { ...shape, coordinates: shape.coordinates.map(wound) };
    }
    // Measuring it throws if its coordinates are malformed.
    return shape && geoArea(shape) >= 0 ? shape : undefined;
  } catch {
    return undefined;
  }
}

export function geometryOf(row: Row, places: Places): Geometry | undefined {
  switch (places.kind) {
    case "coordinates": {
      const [x, y] = [degrees(row[places.longitude], 180), degrees(row[places.latitude], 90)];
      return x === undefined || y === undefined ? undefined : { type: "Point", coordinates: [x, y] };
    }
    case "shapes":
      return parseShape(shapeText(row[places.column]));
    case "countries":
      return findCountry(textOf(row[places.column]));
  }
}
