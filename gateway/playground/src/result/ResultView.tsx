import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { EntityGraph, Table } from "../api/types";
import { Code } from "../ui/Code";
import { Icon } from "../ui/Icon";
import { lazy } from "../ui/states";
import { Tabs } from "../ui/Tabs";
import { downloadCsv } from "./csv";
import { DataTable } from "./DataTable";
import { GraphView } from "./GraphView";
import { findPlaces } from "./places";

const Chart = lazy(() => import("./Chart"));
const MapView = lazy(() => import("./MapView"));

interface Props {
  /** Names the downloaded file. */
  title: string;
  table?: Table;
  charts?: object[];
  tableLeads?: boolean;
  graph?: EntityGraph | null;
  sql?: string | null;
  sparql?: string | null;
  tools?: ComponentChildren;
}

/** Every view that a result has, the most telling one first. */
export function ResultView({ title, table, charts = [], tableLeads, graph, sql, sparql, tools }: Props) {
  const places = useMemo(() => table && findPlaces(table), [table]);
  const map = table && places && { label: "Map", content: <MapView table={table} places={places} /> };
  // Bars compare countries better than shades do, but a chart of coordinates says nothing.
  const mapLeads = places && places.kind !== "countries";
  const network = graph?.entities.length ? { label: "Graph", content: <GraphView graph={graph} /> } : undefined;
  const chart =
    charts.length > 0 ? { label: "Chart", content: charts.map((spec) => <Chart spec={spec} />) } : undefined;
  const rows = table && { label: "Table", content: <DataTable table={table} /> };
  const tabs = [
    mapLeads ? map : undefined,
    ...(tableLeads ? [rows, chart] : [chart, rows]),
    mapLeads ? undefined : map,
    network,
    sql ? { label: "SQL", content: <Code text={sql} /> } : undefined,
    sparql ? { label: "SPARQL", content: <Code text={sparql} /> } : undefined,
  ].filter((tab) => tab !== undefined);

  const download = table && (
    <button type="button" class="button quiet" aria-label="Download CSV" onClick={() => downloadCsv(table, title)}>
      <Icon name="download" />
      CSV
    </button>
  );
  return tabs.length > 0 ? <Tabs tabs={tabs} tools={[tools, download]} /> : null;
}
