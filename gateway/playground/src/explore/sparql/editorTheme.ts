import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export const editorTheme = [
  EditorView.theme({
    "&": { fontSize: "13.5px", maxHeight: "50vh" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
    ".cm-content": { padding: "12px 0", minHeight: "200px", caretColor: "var(--text)" },
    ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none", padding: "0 6px" },
    ".cm-tooltip": {
      background: "var(--surface)",
      border: "1px solid var(--line-strong)",
      borderRadius: "6px",
      boxShadow: "var(--shadow)",
    },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", maxHeight: "16em", borderRadius: "6px" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 10px" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent-soft)", color: "var(--text)" },
    ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal", marginLeft: "1.5em" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.standard(tags.variableName)], color: "var(--syntax-keyword)", fontWeight: "600" },
      { tag: tags.atom, color: "var(--accent)" },
      { tag: [tags.string, tags.number], color: "var(--warn)" },
      { tag: tags.comment, color: "var(--muted)" },
    ]),
  ),
];
