import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxTree } from "@codemirror/language";
import { sparql } from "@codemirror/legacy-modes/mode/sparql";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useEffect, useRef } from "preact/hooks";
import type { Ontology } from "../ontology/model";
import { complete } from "./completion";
import { editorTheme } from "./editorTheme";

interface Props {
  /** Replaces the text whenever it changes. */
  initial: string;
  ontology?: Ontology;
  onChange: (text: string) => void;
  onRun: () => void;
}

export default function Editor(props: Props) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    // In a shadow root CodeMirror adopts its style sheets. In the document it would need inline styles.
    const root = (host.current as HTMLElement).attachShadow({ mode: "open" });
    const run = () => {
      latest.current.onRun();
      return true;
    };
    const view = new EditorView({
      root,
      parent: root,
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        closeBrackets(),
        StreamLanguage.define(sparql),
        autocompletion({
          icons: false,
          override: [
            (context) =>
              /string|comment/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)
                ? null
                : complete(latest.current.ontology, context),
          ],
        }),
        keymap.of([{ key: "Mod-Enter", run }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
        EditorView.contentAttributes.of({ "aria-label": "SPARQL query" }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && latest.current.onChange(state.doc.toString()),
        ),
        editorTheme,
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useEffect(() => {
    editor.current?.dispatch({ changes: { from: 0, to: editor.current.state.doc.length, insert: props.initial } });
  }, [props.initial]);

  return <div ref={host} class="editor" />;
}
