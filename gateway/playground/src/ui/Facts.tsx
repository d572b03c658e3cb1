import type { ComponentChildren } from "preact";

/** Names with their values. One that has no value is left out. */
export function Facts({ facts }: { facts: (readonly [string, ComponentChildren])[] }) {
  return <dl class="facts">{facts.map(([name, value]) => (value ? [<dt>{name}</dt>, <dd>{value}</dd>] : null))}</dl>;
}
