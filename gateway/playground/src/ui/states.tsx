// What stands in for content that is loading, empty or has failed.
import type { ComponentChildren, ComponentType } from "preact";
import type { Problem } from "../api/http";
import { sentence } from "./format";
import { Icon, type IconName } from "./Icon";
import { type Load, useLoad } from "./useLoad";

export function Loading({ label = "Loading" }: { label?: string }) {
  return (
    <div class="loading" role="status">
      <span class="spinner" />
      {label}…
    </div>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}

export function ProblemNote({ problem, retry }: { problem?: Problem; retry?: () => void }) {
  if (!problem) {
    return null;
  }
  return (
    <div class="problem" role="alert">
      <p>
        <strong>{sentence(problem.message)}</strong>{" "}
        {problem.sqlstate && <code title="SQLSTATE">{problem.sqlstate}</code>}
      </p>
      {problem.detail && <p>{problem.detail}</p>}
      {problem.hint && <p>Hint: {problem.hint}</p>}
      {retry && (
        <button type="button" class="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

interface LoadedProps<T> {
  from: Load<T>;
  label?: string;
  children: (value: T) => ComponentChildren;
}

export function Loaded<T>({ from, label, children }: LoadedProps<T>) {
  if (from.problem) {
    return <ProblemNote problem={from.problem} retry={from.reload} />;
  }
  return from.value === undefined ? <Loading label={label} /> : <>{children(from.value)}</>;
}

/** A component whose code is fetched when it is first shown. */
export function lazy<P extends object>(load: () => Promise<{ default: ComponentType<P> }>): ComponentType<P> {
  return function Lazy(props) {
    return <Loaded from={useLoad(load)}>{(module) => <module.default {...props} />}</Loaded>;
  };
}
