const KEY = "coa.theme";
const CHANGED = "coa-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function applySavedTheme(): void {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
}

export function isDark(): boolean {
  const saved = localStorage.getItem(KEY);
  return saved ? saved === "dark" : systemIsDark.matches;
}

/** Going back to the system's theme forgets the choice, so that the page follows the system again. */
export function toggleTheme(): void {
  if (isDark() === systemIsDark.matches) {
    localStorage.setItem(KEY, isDark() ? "light" : "dark");
  } else {
    localStorage.removeItem(KEY);
  }
  applySavedTheme();
  dispatchEvent(new Event(CHANGED));
}

export function onThemeChange(listener: () => void, signal: AbortSignal): void {
  addEventListener(CHANGED, listener, { signal });
  systemIsDark.addEventListener("change", listener, { signal });
}

/** The present value of a colour of the style sheet, for libraries that cannot read CSS variables. */
export function colour(name: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export function seriesColours(): string[] {
  return Array.from({ length: 10 }, (_, index) => colour(`series-${index + 1}`));
}
