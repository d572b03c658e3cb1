import { render } from "preact";
import { onSessionEnd } from "./api/http";
import { App } from "./shell/App";
import { applySavedTheme } from "./shell/theme";

applySavedTheme();
onSessionEnd(() => location.replace(`/sign-in${location.hash}`));
render(<App />, document.body);
