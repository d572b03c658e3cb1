import { useState } from "preact/hooks";
import type { Metric } from "../../api/types";
import { sentence } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { type Choice, titleOf } from "./query";

export interface Dimension {
  dimension: string;
  is_time: boolean;
  repeats_rows: boolean;
}

interface Props {
  choice: Choice;
  metrics: Metric[];
  dimensions: Dimension[];
  onChange: (choice: Choice) => void;
}

const GRAINS = ["day", "week", "month", "quarter", "year"];

/** Adds one of its options to a list. */
function Adder({
  label,
  options,
  onAdd,
}: {
  label: string;
  options: [value: string, label: string][];
  onAdd: (value: string) => void;
}) {
  return (
    <label class="field">
      {label}
      <select value="" disabled={options.length === 0} onChange={({ currentTarget }) => onAdd(currentTarget.value)}>
        <option value="">Add…</option>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

function Chip({ label, onRemove }: { label: string; onRemove: () => void }) {
  return (
    <span class="chip">
      {label}
      <IconButton icon="close" label={`Remove ${label}`} onClick={onRemove} />
    </span>
  );
}

export function Controls({ choice, metrics, dimensions, onChange }: Props) {
  const [filter, setFilter] = useState(choice.filter);
  const change = (changes: Partial<Choice>) => onChange({ ...choice, filter: filter.trim(), ...changes });
  const hasTime = choice.grain !== "" || dimensions.some(({ is_time }) => is_time);
  const others = metrics.filter(({ name }) => !choice.metrics.some((chosen) => chosen.name === name));

  return (
    <form
      class="card padded controls"
      onSubmit={(event) => {
        event.preventDefault();
        change({});
      }}
    >
      <label class="field">
        Period
        <select
          value={choice.grain}
          disabled={!hasTime}
          onChange={({ currentTarget }) => change({ grain: currentTarget.value })}
        >
          <option value="">All time</option>
          {GRAINS.map((grain) => (
            <option key={grain} value={grain}>
              {sentence(grain)}
            </option>
          ))}
        </select>
      </label>
      <Adder
        label="Group by"
        options={dimensions
          .filter(({ dimension }) => !choice.dimensions.includes(dimension))
          .map(({ dimension }) => [dimension, dimension])}
        onAdd={(dimension) => change({ dimensions: [...choice.dimensions, dimension] })}
      />
      <Adder
        label="Compare with"
        options={others.map((other) => [other.name, titleOf(other)])}
        onAdd={(name) => change({ metrics: [...choice.metrics, ...others.filter((other) => other.name === name)] })}
      />
      <label class="field wide">
        Filter
        <input
          class="mono"
          spellcheck={false}
          placeholder="table.column = 'value'"
          value={filter}
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
      </label>
      <button class="button">Apply</button>
      <div class="row chips">
        {choice.dimensions.map((name) => (
          <Chip
            key={name}
            label={name}
            onRemove={() => change({ dimensions: choice.dimensions.filter((other) => other !== name) })}
          />
        ))}
        {choice.metrics.slice(1).map((metric) => (
          <Chip
            key={metric.name}
            label={titleOf(metric)}
            onRemove={() => change({ metrics: choice.metrics.filter((other) => other !== metric) })}
          />
        ))}
      </div>
    </form>
  );
}
