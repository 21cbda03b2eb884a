import { render } from "preact";
import { App } from "./app.tsx";
import { keepFocusNearby } from "./navigation/focus.ts";

keepFocusNearby();
render(<App />, document.body);
