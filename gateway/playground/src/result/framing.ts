import { geoCentroid, geoDistance, geoEqualEarth, geoMercator, geoPath, type GeoProjection } from "d3-geo";
import type { Geometry, GeometryCollection } from "geojson";
import { world } from "./atlas";

export const [WIDTH, HEIGHT] = [800, 400];
export const INSET = 130;
const MARGIN = 44;
const EARTH_RADIUS_KM = 6371;
// Any closer, and the outlines are too coarse to tell where the map is.
const CLOSEST_SCALE = 9000;
const ONE_PLACE_SCALE = 3000;
const INSET_SCALE = 700;
const CONTINENT_SCALE = 400;

export interface Framing {
  projection: GeoProjection;
  land?: string;
  /** For places within one town or county: the land around them, and the width of the map. */
  closeUp?: { inset: string; kilometres: number };
}

function clipped(projection: GeoProjection, width: number, height: number): GeoProjection {
  return projection.clipExtent([
    [-9, -9],
    [width + 9, height + 9],
  ]);
}

function withLand(projection: GeoProjection): Framing {
  return { projection, land: geoPath(clipped(projection, WIDTH, HEIGHT))(world) ?? "" };
}

/** Chooses how much of the world to show around some geometries. */
export function framingOf(geometries: Geometry[]): Framing {
  const all: GeometryCollection = { type: "GeometryCollection", geometries };
  const fitted = (side: number) =>
    geoMercator().fitExtent(
      [
        [side, MARGIN],
        [WIDTH - side, HEIGHT - MARGIN],
      ],
      all,
    );
  const centred = (scale: number, width: number, height: number) =>
    geoMercator()
      .center(geoCentroid(all))
      .scale(scale)
      .translate([width / 2, height / 2]);

  const near = fitted(MARGIN);
  if (geometries.length === 0 || near.scale() < CONTINENT_SCALE) {
    return withLand(geoEqualEarth().fitSize([WIDTH, HEIGHT], world));
  }
  if (!Number.isFinite(near.scale())) {
    return withLand(centred(ONE_PLACE_SCALE, WIDTH, HEIGHT));
  }
  if (near.scale() <= CLOSEST_SCALE) {
    return withLand(near);
  }
  const projection = fitted(INSET + MARGIN);
  const edge = (x: number) => projection.invert?.([x, HEIGHT / 2]) ?? ([0, 0] as [number, number]);
  const inset = geoPath(clipped(centred(INSET_SCALE, INSET, INSET), INSET, INSET))(world) ?? "";
  return { projection, closeUp: { inset, kilometres: EARTH_RADIUS_KM * geoDistance(edge(0), edge(WIDTH)) } };
}
