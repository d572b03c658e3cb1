#pragma once

#include "llm/json.h"
#include "llm/model.h"

// What a model is asked about tables, each as coa_internal.table_for_model() describes it. A suggestion is
// {column, kind, name, value}, for coa_internal.suggest(). A failure is {error, stops}, where `stops` says that other
// requests would fail too.
namespace coa::enrich {

// Descriptions, synonyms, glossary terms and tags. For each table, {suggestions} or a failure.
llm::Json describeTables(llm::Model& model, const llm::Prompt& prompt, const llm::Json& tables,
                         std::size_t columnsPerRequest);

// Joins from a few tables to the parents, which are {id, table, keys}. Returns a failure or {joins, invalid}. A
// join is {from_table_id, from_columns, to_table_id, to_columns, reason}, and `invalid` counts those that name
// something unknown.
llm::Json proposeJoins(llm::Model& model, const llm::Prompt& prompt, const llm::Json& tables, const llm::Json& parents);

struct RigorPrompts {
  llm::Prompt generator;
  llm::Prompt judge;
};

// One table's part of the ontology, given {parents, superclasses} of the tables before it. Returns {suggestions, notes}
// or a failure.
llm::Json draftFragment(llm::Model& model, const RigorPrompts& prompts, const llm::Json& table,
                        const llm::Json& context, std::size_t columnsPerRequest);

}  // namespace coa::enrich
