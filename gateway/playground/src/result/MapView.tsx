import { geoPath } from "d3-geo";
import { useMemo } from "preact/hooks";
import type { Row, Table } from "../api/types";
import { counted } from "../ui/format";
import { grouped, measuresOf, textOf } from "./cells";
import { framingOf, HEIGHT, INSET, WIDTH } from "./framing";
import { geometryOf } from "./geometry";
import type { Places } from "./places";

const MOST_LABELS = 12;
const LONGEST_LABEL = 24;
const [LETTER_WIDTH, LINE_HEIGHT] = [8, 14];

interface Label {
  text: string;
  x: number;
  y: number;
}

function shortened(text: string): string {
  return text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
}

/** Leaves out each label that would cover an earlier one. */
function legible(labels: Label[]): Label[] {
  const overlap = (a: Label, b: Label) =>
    Math.abs(a.y - b.y) < LINE_HEIGHT && Math.abs(a.x - b.x) < (LETTER_WIDTH * (a.text.length + b.text.length)) / 2;
  return labels.reduce<Label[]>(
    (kept, label) => (kept.some((other) => overlap(label, other)) ? kept : [...kept, label]),
    [],
  );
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

  const { projection, land, closeUp } = framingOf(located.map(({ geometry }) => geometry));
  const path = geoPath(projection);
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
      label: { text: naming ? shortened(textOf(row[naming])) : "", x: x || 0, y: (y || 0) + radius + 13 },
      title: described.map(({ name }) => `${name}: ${textOf(row[name])}`).join("\n"),
    };
  });
  const range =
    measure && spread > 0 && `${measure}: ${grouped(textOf(least[measure]))} to ${grouped(textOf(most[measure]))}`;
  const labels = naming && marks.length <= MOST_LABELS ? legible(marks.map(({ label }) => label)) : [];
  return { land, closeUp, marks, labels, range };
}

export default function MapView({ table, places }: { table: Table; places: Places }) {
  const { land, closeUp, marks, labels, range } = useMemo(() => layOut(table, places), [table, places]);
  const missing = table.rows.length - marks.length;
  return (
    <>
      <svg
        class="map"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`Map of ${counted(marks.length, "place")}`}
      >
        {land && <path class="land" d={land} />}
        {marks.map(({ outline, opacity, title }, index) => (
          <path key={index} class="place" d={outline} fill-opacity={opacity}>
            <title>{title}</title>
          </path>
        ))}
        {labels.map(({ text, x, y }) => (
          <text x={x} y={y}>
            {text}
          </text>
        ))}
        {closeUp && (
          <svg x={WIDTH - INSET - 8} y={8} width={INSET} height={INSET}>
            <path class="land" d={closeUp.inset} />
            <circle class="here" cx={INSET / 2} cy={INSET / 2} r={3} />
            <rect class="frame" width={INSET} height={INSET} />
          </svg>
        )}
      </svg>
      <div class="caption">
        {range && <span class={`legend-item ${places.kind === "countries" ? "ramp" : ""}`}>{range}</span>}
        {closeUp && (
          <span>About {closeUp.kilometres.toLocaleString("en", { maximumSignificantDigits: 2 })} km across</span>
        )}
        {missing > 0 && <span>{counted(missing, "row")} could not be placed</span>}
        <span class="push">Outlines: Natural Earth, public domain</span>
      </div>
    </>
  );
}
