#pragma once

#include <set>
#include <string>
#include <vector>

#include "ask/inquiry.h"
#include "ask/query/checked_query.h"

namespace coa::ask {

struct Example {
  std::string question;
  CheckedQuery query;
};

// The part of the catalog that a question is about, and that the caller may read. It is all that a model sees.
struct Slice {
  std::set<std::string> words;  // Of the question and of those before it.
  std::vector<const Topic*> topics;
  std::set<schema::TableName> namedTables;  // Those that the words, values or embeddings lead to.
  std::vector<const metric::Definition*> metrics;
  std::vector<reader::FoundValue> values;
  std::vector<Example> examples;
};

Slice sliceFor(Inquiry& inquiry);

// Of a wide class, the keys, the links and what the words name come first.
std::vector<const Member*> shownMembers(const Topic& topic, const Slice& slice, schema::Catalog& catalog);

}  // namespace coa::ask
