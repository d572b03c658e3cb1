import { useEffect, useState } from "preact/hooks";
import { isDark, onThemeChange } from "../shell/theme";

export function useDark(): boolean {
  const [dark, setDark] = useState(isDark);
  useEffect(() => {
    const listening = new AbortController();
    onThemeChange(() => setDark(isDark()), listening.signal);
    return () => listening.abort();
  }, []);
  return dark;
}
