#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Edits of SQL text that keep the author's layout. They work on tokens, because other engines' SQL need not parse here.
// Nothing is trusted for it: the result is parsed and checked like any definition.
namespace coa::metric::interchange {

struct NamePart {
  std::string text;
  bool quoted = false;
};

// A dotted name that stands for a value. The rows of count(*), count(1) or sum(1) are a star with no parts.
struct Reference {
  std::vector<NamePart> parts;
  bool star = false;
  bool inAggregate = false;
  bool counted = false;  // It is all that stands in count(...).
};

struct Rewriting {
  // What to write for a name, or nothing to leave it.
  std::function<std::optional<std::string>(const Reference&)> name;
  // What to write for a call, given its arguments as they are written, or nothing to go on as usual.
  std::function<std::optional<std::string>(const std::string&, const std::vector<std::string>&)> call;
  std::string filter;      // A condition to add to every aggregate.
  bool portable = false;   // Writes coa's median and exact division as standard SQL does.
  bool asWritten = false;  // The text is coa's own, so nothing but names may change.
};

// Also drops comments, and spells the common functions of warehouses, such as IFF and NVL, as PostgreSQL does.
std::string rewriteSql(std::string_view sql, const Rewriting& rewriting);

// Empty unless the text is nothing but a name.
std::vector<NamePart> asName(std::string_view sql);
// In brackets, unless it is a name, a number or a call.
std::string asOperand(const std::string& sql);
bool isAggregateCall(const std::string& function);
bool callsAny(std::string_view sql, const std::function<bool(const std::string&)>& isWanted);

// SELECT value FROM table [alias] [WHERE condition], and nothing more.
struct SimpleSelect {
  std::string value;
  std::vector<NamePart> table;
  std::optional<std::string> alias;
  std::optional<std::string> condition;
};
std::optional<SimpleSelect> asSimpleSelect(std::string_view sql);

std::string allOf(const std::vector<std::string>& conditions);

}  // namespace coa::metric::interchange
