import type { NodeSingular, StylesheetJson } from "cytoscape";
import { colour, seriesColours } from "../shell/theme";

export function networkStyle(): StylesheetJson {
  const series = seriesColours();
  const text = {
    label: "data(label)",
    "font-family": getComputedStyle(document.body).fontFamily,
    "text-background-color": colour("surface"),
    "text-background-opacity": 0.9,
    "text-background-padding": "2px",
    "text-wrap": "ellipsis",
    "text-max-width": "150px",
  } as const;
  return [
    {
      selector: "node",
      style: {
        ...text,
        width: 22,
        height: 22,
        "background-color": (node: NodeSingular) => series[Number(node.data("group") ?? 0) % series.length] ?? "",
        color: colour("text"),
        "font-size": 13,
        "text-valign": "bottom",
        "text-margin-y": 6,
      },
    },
    {
      selector: "edge",
      style: {
        ...text,
        width: 1.2,
        "curve-style": "bezier",
        "line-color": colour("line-strong"),
        "target-arrow-color": colour("line-strong"),
        "target-arrow-shape": "triangle",
        color: colour("muted"),
        "font-size": 10,
        "min-zoomed-font-size": 7,
        "text-rotation": "autorotate",
      },
    },
    { selector: "node[?central]", style: { width: 36, height: 36, "font-size": 16, "font-weight": "bold" } },
    { selector: "edge.crowded", style: { "text-opacity": 0 } },
    { selector: "edge.dashed", style: { "line-style": "dashed", "target-arrow-fill": "hollow" } },
    {
      selector: "node.chosen",
      style: {
        width: 30,
        height: 30,
        "border-width": 10,
        "border-color": colour("accent"),
        "border-opacity": 0.3,
        "font-weight": "bold",
      },
    },
    {
      selector: "edge.chosen",
      style: { width: 1.8, "text-opacity": 1, "line-color": colour("accent"), "target-arrow-color": colour("accent") },
    },
  ];
}
