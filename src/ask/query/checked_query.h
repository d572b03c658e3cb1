#pragma once

#include <string>
#include <vector>

#include "ask/inquiry.h"

// Queries that coa did not write: a model's, or a steward's.
namespace coa::ask {

struct CheckedQuery {
  WrittenQuery written;
  std::vector<QueryConstant> constants;
  std::set<schema::TableName> tables;
  std::vector<std::pair<ColumnName, ColumnName>> joins;  // Those that the text itself spells out.
  Statement statement;                                   // What runs in its place.
};

struct Edit {
  Span span;
  std::string text;
};

// Throws BadQuery, or 42501 when the caller may not read what it names. `now` stands in for the clock.
CheckedQuery checkQuery(WrittenQuery query, const Session& session, const std::optional<std::string>& now);

// With a schema before each table, so that it means the same under any search_path.
std::string qualifiedSql(const std::string& sql, const Session& session);

// The spans must not overlap.
std::string withEdits(std::string_view text, std::vector<Edit> edits);
std::string stringLiteral(std::string_view value, QueryLanguage language);

}  // namespace coa::ask
