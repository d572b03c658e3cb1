const CIRCLE = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
const dot = (x: number, y: number, r: number) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0-${2 * r} 0`;

const PATHS = {
  alert: `${CIRCLE}M12 7.5v5.5M12 16.5v.1`,
  chart: "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-7",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3",
  check: "M5 12.5l4.5 4.5L19 7.5",
  checked: `${CIRCLE}M8 12.5l3 3 5-6`,
  clock: `${CIRCLE}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6L6 18",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  dash: "M7 12h10",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  exit: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  graph: `${dot(6, 12, 3)}${dot(18, 6, 2.5)}${dot(18, 18, 2.5)}M9 10.5l6.5-3.3M9 13.5l6.5 3.3`,
  left: "M14 6l-6 6 6 6",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5",
  play: "M7 5l12 7-12 7z",
  plus: "M12 5v14M5 12h14",
  right: "M10 6l6 6-6 6",
  search: `${dot(11, 11, 7)}M16 16l5 5`,
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7 7h10v10H7z",
  sun: `${dot(12, 12, 4)}M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5`,
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface ButtonProps {
  icon: IconName;
  label: string;
  onClick: (event: MouseEvent) => void;
  disabled?: boolean;
}

export function IconButton({ icon, label, ...button }: ButtonProps) {
  return (
    <button type="button" class="button quiet square" aria-label={label} title={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}
