import { linkTo } from "../shell/route";
import { useWorkspace } from "../shell/workspace";

interface Props {
  screen: string;
  pages: readonly { id: string; label: string }[];
  current: string;
}

/** The pages of a screen. */
export function SubNav({ screen, pages, current }: Props) {
  const { namespace } = useWorkspace();
  return (
    <nav class="sub-nav" aria-label="Pages">
      {pages.map(({ id, label }) => (
        <a key={id} href={linkTo(namespace.name, screen, id)} aria-current={id === current ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}
