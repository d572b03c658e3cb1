import type { ComponentChildren } from "preact";

interface Props {
  title: ComponentChildren;
  about?: ComponentChildren;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, about, tools, children }: Props) {
  return (
    <div class="page">
      <header>
        <div>
          <h1>{title}</h1>
          {about && <p class="muted">{about}</p>}
        </div>
        <div class="row">{tools}</div>
      </header>
      {children}
    </div>
  );
}
