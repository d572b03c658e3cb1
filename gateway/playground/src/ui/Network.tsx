import cytoscape from "cytoscape";
import fcose from "cytoscape-fcose";
import { useEffect, useRef } from "preact/hooks";
import { IconButton } from "./Icon";
import { networkStyle } from "./networkStyle";
import { useDark } from "./useDark";

cytoscape.use(fcose);

export interface Drawing {
  /** Nodes of one group share a colour. */
  nodes: { id: string; label: string; group?: number; central?: boolean }[];
  edges: { source: string; target: string; label: string; dashed?: boolean }[];
}

interface Props {
  label: string;
  drawing: Drawing;
  selected?: string;
  /** Within a page that scrolls, the wheel is left to the page. */
  inline?: boolean;
  onSelect: (id: string) => void;
}

const PADDING = 28;
const MOST_LABELLED_EDGES = 25;
const LARGEST_FIT = 1.15;
const LAYOUT: fcose.FcoseLayoutOptions = {
  name: "fcose",
  quality: "proof",
  animate: false,
  fit: false,
  nodeDimensionsIncludeLabels: true,
  idealEdgeLength: 85,
  nodeRepulsion: 12000,
};

/** The layout comes out at any angle, and one that lies along the view can be drawn larger. */
function turnToFit(network: cytoscape.Core): void {
  const { w, h } = network.nodes().boundingBox();
  if (h > w && network.width() > network.height()) {
    network.nodes().positions((node) => ({ x: node.position("y"), y: node.position("x") }));
    network.layout({ ...LAYOUT, randomize: false } as fcose.FcoseLayoutOptions).run();
  }
}

function fit(network?: cytoscape.Core): void {
  network?.resize().fit(undefined, PADDING);
  network?.zoom(Math.min(network.zoom(), LARGEST_FIT)).center();
}

function zoom(network: cytoscape.Core | undefined, factor: number): void {
  network?.zoom({
    level: network.zoom() * factor,
    renderedPosition: { x: network.width() / 2, y: network.height() / 2 },
  });
}

/** Draws on a canvas, so whoever uses it also offers the nodes as a list, for the keyboard. */
export default function Network({ label, drawing, selected, inline, onSelect }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const network = useRef<cytoscape.Core>();
  const select = useRef(onSelect);
  select.current = onSelect;
  const dark = useDark();

  useEffect(() => {
    const container = host.current as HTMLElement;
    const made = cytoscape({
      container,
      elements: {
        nodes: drawing.nodes.map((node) => ({ data: { ...node } })),
        edges: drawing.edges.map((edge) => ({
          data: { ...edge },
          classes: [edge.dashed ? "dashed" : "", drawing.edges.length > MOST_LABELLED_EDGES ? "crowded" : ""].join(" "),
        })),
      },
      style: networkStyle(),
      layout: LAYOUT,
      minZoom: 0.15,
      maxZoom: 3,
      autounselectify: true,
      userZoomingEnabled: !inline,
    });
    turnToFit(made);
    made.on("tap", "node", (event) => select.current((event.target as cytoscape.NodeSingular).id()));
    const observer = new ResizeObserver(() => container.clientWidth > 0 && fit(made));
    observer.observe(container);
    network.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [drawing, inline]);

  useEffect(() => void network.current?.style(networkStyle()), [dark]);

  useEffect(() => {
    network.current?.elements().removeClass("chosen");
    network.current
      ?.getElementById(selected ?? "")
      .addClass("chosen")
      .connectedEdges()
      .addClass("chosen");
  }, [drawing, selected]);

  return (
    <div class="network">
      <div ref={host} class="canvas" role="img" aria-label={label} />
      <div class="card zoom">
        <IconButton icon="plus" label="Zoom in" onClick={() => zoom(network.current, 1.3)} />
        <IconButton icon="dash" label="Zoom out" onClick={() => zoom(network.current, 1 / 1.3)} />
        <IconButton icon="fit" label="Fit to view" onClick={() => fit(network.current)} />
      </div>
    </div>
  );
}
