import type { Config } from "vega-lite";
import { colour, seriesColours } from "../shell/theme";

export function chartTheme(): Config {
  const [muted, line, first] = [colour("muted"), colour("line"), colour("series-1")];
  const text = {
    labelColor: muted,
    labelFontSize: 12,
    titleColor: muted,
    titleFontSize: 12,
    titleFontWeight: 500,
  } as const;
  return {
    background: "transparent",
    font: getComputedStyle(document.body).fontFamily,
    view: { stroke: null, continuousHeight: 230, step: 26 },
    range: { category: seriesColours() },
    mark: { color: first },
    bar: { cornerRadiusEnd: 3 },
    line: { strokeWidth: 2, point: { size: 28 } },
    point: { filled: true, size: 50 },
    scale: { bandPaddingInner: 0.3 },
    axis: { ...text, domainColor: line, gridColor: line, ticks: false, labelPadding: 8, titlePadding: 10 },
    axisQuantitative: { tickCount: 5, domain: false },
    axisTemporal: { grid: false, tickCount: 8 },
    axisYDiscrete: { title: null },
    legend: { ...text, orient: "top", columns: 5 },
  };
}
