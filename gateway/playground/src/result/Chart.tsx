import { useEffect, useRef, useState } from "preact/hooks";
import { parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type TopLevelSpec } from "vega-lite";
import { asProblem, type Problem } from "../api/http";
import { ProblemNote } from "../ui/states";
import { useDark } from "../ui/useDark";
import { chartTheme } from "./chartTheme";

interface Tip {
  x: number;
  y: number;
  fields: Record<string, unknown>;
}

/** Expressions are interpreted, since the page's policy forbids eval. */
async function draw(spec: object, container: HTMLElement, showTip: (tip?: Tip) => void): Promise<View> {
  const sized = { ...spec, width: container.clientWidth, autosize: { type: "fit-x", contains: "padding" } };
  const compiled = compile(sized as TopLevelSpec, { config: chartTheme() }).spec;
  const view = new View(parse(compiled, undefined, { ast: true }), {
    expr: expressionInterpreter,
    renderer: "svg",
    container,
  });
  view.tooltip((_handler, event, _item, fields?: Tip["fields"]) =>
    showTip(fields ? { x: event.clientX, y: event.clientY, fields } : undefined),
  );
  return view.runAsync();
}

export default function Chart({ spec }: { spec: object }) {
  const host = useRef<HTMLDivElement>(null);
  const [tip, setTip] = useState<Tip>();
  const [problem, setProblem] = useState<Problem>();
  const dark = useDark();

  useEffect(() => {
    const container = host.current as HTMLElement;
    const drawn = draw(spec, container, setTip).catch((error: unknown) => setProblem(asProblem(error)));
    const observer = new ResizeObserver(() => {
      void drawn.then((view) =>
        container.clientWidth > 0 ? view?.width(container.clientWidth).runAsync() : undefined,
      );
    });
    observer.observe(container);
    return () => {
      observer.disconnect();
      void drawn.then((view) => view?.finalize());
    };
  }, [spec, dark]);

  return (
    <div class="chart">
      <div ref={host} />
      <ProblemNote problem={problem} />
      {tip && (
        <dl class="card tip" style={{ left: Math.min(tip.x + 12, innerWidth - 240), top: tip.y + 12 }}>
          {Object.entries(tip.fields).map(([name, value]) => [<dt>{name}</dt>, <dd>{String(value)}</dd>])}
        </dl>
      )}
    </div>
  );
}
