// Natural Earth's outlines, and the names and codes that countries go by.
import type { FeatureCollection, Geometry } from "geojson";
import codes from "i18n-iso-countries/codes.json";
import english from "i18n-iso-countries/langs/en.json";
import korean from "i18n-iso-countries/langs/ko.json";
import { feature } from "topojson-client";
import type { GeometryCollection, Topology } from "topojson-specification";
import outlines from "world-atlas/countries-50m.json";

const topology = outlines as Topology<{ countries: GeometryCollection<{ name: string }> }>;

export const world: FeatureCollection<Geometry, { name: string }> = feature(topology, topology.objects.countries);

function fold(name: string): string {
  return name
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();
}

const byName = new Map(world.features.map(({ properties, geometry }) => [fold(properties.name), geometry]));
const nameLists: Record<string, string | string[]>[] = [english.countries, korean.countries];
for (const [alpha2 = "", alpha3 = "", number] of codes) {
  const country = world.features.find(({ id }) => id === number);
  for (const name of [alpha2, alpha3, ...nameLists.flatMap((list) => list[alpha2] ?? [])]) {
    if (country && !byName.has(fold(name))) {
      byName.set(fold(name), country.geometry);
    }
  }
}

export function findCountry(name: string): Geometry | undefined {
  return byName.get(fold(name));
}
