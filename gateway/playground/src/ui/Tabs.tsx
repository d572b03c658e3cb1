import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";

export interface Tab {
  label: string;
  content: ComponentChildren;
}

/** Views of one thing. The arrow keys move between them, and `tools` stand beside them. */
export function Tabs({ tabs, tools }: { tabs: Tab[]; tools?: ComponentChildren }) {
  const id = useId();
  const [chosen, setChosen] = useState<string>();
  const current = Math.max(
    0,
    tabs.findIndex(({ label }) => label === chosen),
  );

  const onKeyDown = (event: KeyboardEvent) => {
    const moves: Record<string, number> = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 };
    const move = moves[event.key];
    if (move !== undefined) {
      event.preventDefault();
      const next = (move + tabs.length) % tabs.length;
      setChosen(tabs[next]?.label);
      document.getElementById(`${id}-${next}`)?.focus();
    }
  };

  return (
    <div class="card tabs">
      <div class="tab-bar">
        <div role="tablist" onKeyDown={onKeyDown}>
          {tabs.map(({ label }, index) => (
            <button
              key={label}
              id={`${id}-${index}`}
              type="button"
              role="tab"
              aria-selected={index === current}
              tabIndex={index === current ? 0 : -1}
              onClick={() => setChosen(label)}
            >
              {label}
            </button>
          ))}
        </div>
        <div class="row">{tools}</div>
      </div>
      <div role="tabpanel" key={tabs[current]?.label} aria-labelledby={`${id}-${current}`}>
        {tabs[current]?.content}
      </div>
    </div>
  );
}
