import { request } from "../api/http";
import type { Namespace } from "../api/types";
import { Icon, IconButton } from "../ui/Icon";
import { toastProblem } from "../ui/toast";
import { useDark } from "../ui/useDark";
import { linkTo } from "./route";
import { toggleTheme } from "./theme";

export const SCREENS = [
  { id: "ask", label: "Ask", icon: "chat" },
  { id: "explore", label: "Explore", icon: "graph" },
  { id: "review", label: "Review", icon: "checked" },
] as const;

export type Screen = (typeof SCREENS)[number]["id"];

interface Props {
  role: string;
  namespaces: Namespace[];
  open?: { namespace: Namespace; screen: Screen; linkOf: (screen: Screen) => string };
}

function signOut(): void {
  request("DELETE", "/api/v1/session").then(() => location.replace("/sign-in"), toastProblem);
}

export function TopBar({ role, namespaces, open }: Props) {
  const dark = useDark();
  return (
    <header class="top-bar">
      <span class="brand">
        <img src="/sign-in/logo.svg" alt="" width="26" height="26" />
        <span>coa</span>
      </span>
      {namespaces.length > 0 && (
        <select
          aria-label="Namespace"
          value={open?.namespace.name ?? ""}
          onChange={({ currentTarget }) => (location.hash = linkTo(currentTarget.value, open?.screen ?? "ask"))}
        >
          {!open && <option value="">Choose a namespace</option>}
          {namespaces.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      )}
      <nav aria-label="Screens">
        {open &&
          SCREENS.map(({ id, label, icon }) => (
            <a key={id} href={open.linkOf(id)} aria-current={id === open.screen ? "page" : undefined}>
              <Icon name={icon} />
              {label}
            </a>
          ))}
      </nav>
      <span class="account">
        <span class="role">{role}</span>
        {open && <span class="badge">{open.namespace.level}</span>}
      </span>
      <IconButton icon={dark ? "sun" : "moon"} label={dark ? "Light theme" : "Dark theme"} onClick={toggleTheme} />
      <IconButton icon="exit" label="Sign out" onClick={signOut} />
    </header>
  );
}
