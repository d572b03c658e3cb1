import { geoCentroid, geoEqualEarth, geoMercator, geoPath, type GeoProjection } from "d3-geo";
import type { Geometry, GeometryCollection } from "geojson";
import { useMemo } from "preact/hooks";
import type { Row, Table } from "../api/types";
import { counted } from "../ui/format";
import { world } from "./atlas";
import { grouped, measuresOf, textOf } from "./cells";
import { geometryOf } from "./geometry";
import type { Places } from "./places";

const [WIDTH, HEIGHT, MARGIN] = [800, 400, 44];
// Any closer, and the outlines are too coarse to tell where the map is.
const CLOSEST_SCALE = 9000;
const CONTINENT_SCALE = 400;
const MOST_LABELS = 12;

function projectionFor(geometries: Geometry[]): GeoProjection {
  const all: GeometryCollection = { type: "GeometryCollection", geometries };
  const fit = (projection: GeoProjection) =>
    projection.fitExtent(
      [
        [MARGIN, MARGIN],
        [WIDTH - MARGIN, HEIGHT - MARGIN],
      ],
      all,
    );
  const near = fit(geoMercator());
  if (geometries.length === 0 || near.scale() < CONTINENT_SCALE) {
    return geoEqualEarth().fitSize([WIDTH, HEIGHT], world);
  }
  return near.scale() <= CLOSEST_SCALE
    ? near
    : geoMercator()
        .center(geoCentroid(all))
        .scale(CLOSEST_SCALE / 3)
        .translate([WIDTH / 2, HEIGHT / 2]);
}

function layOut(table: Table, places: Places) {
  const located = table.rows.flatMap((row) => {
    const geometry = geometryOf(row, places);
    return geometry ? [{ row, geometry }] : [];
  });
  const placing = places.kind === "coordinates" ? [places.latitude, places.longitude] : [places.column];
  const measure = measuresOf(table).find(({ name }) => !placing.includes(name))?.name;
  const amountOf = (row: Row) => (measure ? Number(textOf(row[measure])) : 0);
  const ranked = located.toSorted((a, b) => amountOf(b.row) - amountOf(a.row));
  const [most, least] = [ranked[0]?.row ?? {}, ranked.at(-1)?.row ?? {}];
  const spread = amountOf(most) - amountOf(least);

  const path = geoPath(
    projectionFor(located.map(({ geometry }) => geometry)).clipExtent([
      [-9, -9],
      [WIDTH + 9, HEIGHT + 9],
    ]),
  );
  const described = table.columns.filter(({ name }) => places.kind !== "shapes" || name !== places.column);
  const naming = described.find(({ name }) => typeof most[name] === "string" && !placing.includes(name))?.name;
  const marks = ranked.map(({ row, geometry }) => {
    const weight = spread > 0 ? (amountOf(row) - amountOf(least)) / spread : 0.15;
    const radius = 4 + 12 * Math.sqrt(weight);
    const [x, y] = path.centroid(geometry);
    const isArea = geometry.type.endsWith("Polygon");
    return {
      outline: path.pointRadius(radius)(geometry) ?? "",
      opacity: geometry.type.endsWith("LineString") ? 0 : isArea ? 0.25 + 0.75 * weight : 0.6,
      label: naming &&
        ranked.length <= MOST_LABELS && { text: textOf(row[naming]), x: x || 0, y: (y || 0) + radius + 13 },
      title: described.map(({ name }) => `${name}: ${textOf(row[name])}`).join("\n"),
    };
  });
  const range =
    measure && spread > 0 && `${measure}: ${grouped(textOf(least[measure]))} to ${grouped(textOf(most[measure]))}`;
  return { land: path(world) ?? "", marks, range };
}

export default function MapView({ table, places }: { table: Table; places: Places }) {
  const { land, marks, range } = useMemo(() => layOut(table, places), [table, places]);
  const missing = table.rows.length - marks.length;
  return (
    <>
      <svg
        class="map"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`Map of ${counted(marks.length, "place")}`}
      >
        <path class="land" d={land} />
        {marks.map(({ outline, opacity, title }, index) => (
          <path key={index} class="place" d={outline} fill-opacity={opacity}>
            <title>{title}</title>
          </path>
        ))}
        {marks.map(
          ({ label }) =>
            label && (
              <text x={label.x} y={label.y}>
                {label.text}
              </text>
            ),
        )}
      </svg>
      <div class="caption">
        {range && <span class={`legend-item ${places.kind === "countries" ? "ramp" : ""}`}>{range}</span>}
        {missing > 0 && <span>{counted(missing, "row")} could not be placed</span>}
        <span class="push">Outlines: Natural Earth, public domain</span>
      </div>
    </>
  );
}
