#include "metric/grain.h"

#include "base/cancellation.h"
#include "metric/translator.h"
#include "schema/quoting.h"

namespace coa::metric {
namespace {

class Candidates {
 public:
  Candidates(const Metric& metric, const Scope& scope) : scope_(scope), tables_(scope.all()) {
    for (const auto* part : {&metric.filter, &metric.timeColumn}) {
      if (*part) {
        narrow(**part, true);
      }
    }
  }

  // Outside an aggregate, a name is a metric and says nothing of tables.
  void narrow(const sqltext::Node& node, bool overRows) {
    base::checkpoint();
    if (node.kind == sqltext::NodeKind::Name && overRows) {
      keep(scope_.owners(node));
    } else if (const TableSet counted = node.kind == sqltext::NodeKind::Call ? scope_.counted(node) : TableSet();
               !counted.empty()) {
      keep(counted);
    } else {
      for (const sqltext::Node& argument : node.arguments) {
        narrow(argument, overRows || isAggregateCall(node));
      }
    }
  }

  const TableSet& tables() const { return tables_; }
  bool narrowed() const { return narrowed_; }

 private:
  void keep(const TableSet& allowed) {
    narrowed_ = true;
    std::erase_if(tables_, [&](const schema::TableName& table) { return !allowed.contains(table); });
  }

  const Scope& scope_;
  TableSet tables_;
  bool narrowed_ = false;
};

std::string someOf(const TableSet& tables) {
  constexpr int kListed = 10;
  std::string list;
  int count = 0;
  for (const schema::TableName& table : tables) {
    if (++count > kListed) {
      return list + " and more";
    }
    list += (list.empty() ? "" : ", ") + schema::quoteTable(table);
  }
  return list;
}

}  // namespace

std::optional<schema::TableName> onlyTableOf(const Metric& metric, const Scope& scope) {
  Candidates candidates(metric, scope);
  candidates.narrow(metric.expression, false);
  return candidates.tables().size() == 1 ? std::optional(*candidates.tables().begin()) : std::nullopt;
}

schema::TableName tableOfAggregate(const sqltext::Node& call, const Metric& metric, const Scope& scope) {
  Candidates candidates(metric, scope);
  candidates.narrow(call, false);
  const std::string& name = metric.definition.name;
  if (candidates.tables().empty()) {
    throw joinNotSupported(name);
  }
  if (candidates.tables().size() == 1) {
    return *candidates.tables().begin();
  }
  if (!candidates.narrowed()) {
    throw base::Error(sqlstate::kInvalidObjectDefinition, "an aggregate of metric \"" + name + "\" names no table")
        .withHint("Name the table, as in count(table.*).");
  }
  throw base::Error(sqlstate::kAmbiguousColumn, "the table of metric \"" + name + "\" is ambiguous")
      .withDetail("Its names fit " + someOf(candidates.tables()) + ".")
      .withHint("Write table.column, with the schema in front where needed.");
}

base::Error joinNotSupported(const std::string& metric) {
  return base::notSupported("a join inside one aggregate")
      .withDetail("An aggregate of metric \"" + metric +
                  "\", with the filter and time column that apply to it, names more than one table.")
      .withHint("Define a metric on each table and combine them in a formula, or publish a view with the join.");
}

}  // namespace coa::metric
