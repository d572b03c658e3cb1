#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace coa::document {

// What a document's definitions say about the scanned tables and columns.
//
//   tables  [{id, schema, name, words, columns: [{name, words, codes}]}], where `words` are other names
//   chunks  [{id, heading, page, text}]: all that `text` was cut into, in order
//   result  [{table, column, kind, value, passage}]; the kinds are description, synonyms and meanings
//
// Any document has lines such as "Status: open". So outside a glossary, only a table of definitions or a line about
// "table.column" counts.
nlohmann::json definitionsIn(std::string_view text, const nlohmann::json& chunks, const nlohmann::json& tables,
                             bool isGlossary);

// By a document's name, title or heading.
bool soundsLikeGlossary(const std::string& title);

}  // namespace coa::document
