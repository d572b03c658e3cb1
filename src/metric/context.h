#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "metric/calendar.h"
#include "metric/library.h"
#include "metric/query.h"
#include "metric/scope.h"
#include "relational/relation.h"

namespace coa::metric {

// What the outermost definition names in its own text.
struct Named {
  std::set<schema::TableName> tables;
  std::set<std::string> metrics;
  std::set<std::string> dimensions;
};

// An expression as it was written, and what its names stand for.
struct Term {
  const sqltext::Node* node = nullptr;
  const Scope* scope = nullptr;
  std::size_t depth = 0;  // How many definitions it lies within.
};

// What all the parts of one compilation share.
class Context {
 public:
  Context(const Query& compiled, Library& metrics, schema::Catalog& live)
      : query(compiled), library(metrics), catalog(live), calendar(compiled.time) {}

  // Lasts while a metric or a computed dimension is written out, and refuses cycles and unbounded growth.
  class Expansion {
   public:
    Expansion(Context& context, const Metric& metric);
    Expansion(Context& context, const ComputedDimension& dimension);
    Expansion(const Expansion&) = delete;
    Expansion& operator=(const Expansion&) = delete;
    ~Expansion() { context_.trail_.pop_back(); }

   private:
    void enter(const void* definition, const std::string& what, const std::string& name);

    Context& context_;
  };

  // Lasts while an outer definition's text is read from within an inner one.
  class Rewind {
   public:
    Rewind(Context& context, const Term& term);
    Rewind(const Rewind&) = delete;
    Rewind& operator=(const Rewind&) = delete;
    ~Rewind() { context_.trail_.swap(trail_); }

   private:
    Context& context_;
    std::vector<std::pair<const void*, std::string>> trail_;
  };

  // Both results last as long as the context.
  const Scope& scope(const std::vector<schema::TableName>& pinned = {});
  const sqltext::Node& keep(sqltext::Node node) { return nodes_.emplace_back(std::move(node)); }
  Term term(const sqltext::Node& node, const Scope& names) const { return {&node, &names, trail_.size()}; }

  bool isInDefinition() const { return !trail_.empty(); }
  void noteTable(const schema::TableName& table);

  const Query& query;
  Library& library;
  schema::Catalog& catalog;
  Calendar calendar;
  relational::ColumnIds ids;

  Named named;
  std::set<schema::TableName> tables;  // All that were opened.
  std::set<std::string> parameters;    // Those that a SELECT has used.
  bool hasSelect = false;
  bool needsParameters = true;  // Otherwise one with no value is null.
  bool isCheck = false;         // A definition is being tried, which needs no rights.

 private:
  std::vector<std::pair<const void*, std::string>> trail_;
  std::map<std::vector<schema::TableName>, Scope> scopes_;
  std::deque<sqltext::Node> nodes_;
  int uses_ = 0;
};

}  // namespace coa::metric
