#pragma once

#include "reader/catalog/model.h"

namespace coa::reader {

// Fills in the words of tables and columns: "sbcustjoindate" is "join date" in a table of customers.
void spellOutNames(Model& model);

// Decides from those words and the links which columns are names, identifiers and times.
void classifyColumns(Model& model);

// Whether `word` is one of the table's words, or short for one.
bool isWordOfTable(const std::string& word, const Table& table);

}  // namespace coa::reader
