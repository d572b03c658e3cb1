// A query that names governed metrics is put to their compiler, as a caller of coa.query_metrics would put it.

#include <algorithm>

#include "metric/compiler.h"
#include "metric/scope.h"
#include "reader/meaning/traversal.h"
#include "reader/sql/summary.h"
#include "relational/expr_printer.h"
#include "relational/optimizer.h"
#include "relational/printer.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::reader {
namespace {

class MetricQueryWriter : private relational::ExprPrinter {
 public:
  MetricQueryWriter(Statement& statement, const Query& query, const Needs& needs)
      : ExprPrinter(nullptr),
        statement_(statement),
        model_(statement.model),
        query_(query),
        needs_(needs),
        fact_(needs.aggregates[0].path) {
    hasOneFact_ = std::ranges::all_of(needs.aggregates, [&](const Term& term) {
      return term.path == fact_ &&
             (term.kind != TermKind::Metric || model_.metrics[term.id].table == tableAt(model_, query.root, fact_));
    });
  }

  metric::Query write() && {
    for (const Term& key : needs_.keys) {
      const std::string grain(key.grain == Grain::None ? "" : ":" + std::string(grainName(key.grain)));
      written_.dimensions.push_back(key.grain > Grain::Year
                                        ? expression(cellFor(key)) + " AS " + std::string(grainName(key.grain))
                                        : columnText(key) + grain);
    }
    for (const Term& term : needs_.aggregates) {
      written_.metrics.push_back(metricText(term));
    }
    if (const std::string filter = conditionText(query_.conditions); !filter.empty()) {
      written_.filter = filter;
    }
    if (statement_.request.nowIsGiven) {
      written_.now = statement_.request.now;
    }
    return std::move(written_);
  }

 private:
  std::string columnName(relational::ColumnId id) override { return columns_[id]; }
  std::string subquery(const relational::RelationPtr& /*query*/) override {
    throw Inexpressible{"a metric cannot be filtered so"};
  }

  // With one fact, the very path that the question meant. With several, each finds its own.
  std::string columnText(const Term& term) const {
    const Column& column = model_.columns[term.id];
    const metric::Model& tables = statement_.library.model();
    const metric::ModelTable* fact = tables.find(model_.tables[tableAt(model_, query_.root, fact_)].name);
    if (term.isMetricTime) {
      return "metric_time";
    }
    if (!hasOneFact_ || fact == nullptr || term.path == fact_) {
      return schema::quoteTable(model_.tables[column.table].name) + "." + schema::quoteIdentifier(column.name);
    }
    metric::Path steps;
    for (const Hop hop : between(fact_, term.path)) {
      const Link& link = linkOf(model_, hop);
      const std::vector<metric::Step>& own = (steps.empty() ? *fact : steps.back().to()).steps;
      const auto step = std::ranges::find_if(own, [&](const metric::Step& candidate) {
        return candidate.inverse == goesDown(hop) && candidate.link->child->name == model_.tables[link.child].name &&
               candidate.link->parent->name == model_.tables[link.parent].name &&
               candidate.link->childColumns[0] == model_.columns[link.from[0]].name;
      });
      if (step == own.end()) {
        throw Inexpressible{"metrics have no join to " + model_.tables[column.table].name.name};
      }
      steps.push_back(*step);
    }
    return metric::Scope(tables).spell(*fact, steps) + schema::quoteIdentifier(column.name);
  }

  std::string metricText(const Term& term) {
    std::string text;
    if (term.kind == TermKind::Metric) {
      text = schema::quoteIdentifier(model_.metrics[term.id].definition.name);
    } else if (term.kind == TermKind::Row) {
      text = "count(" + schema::quoteTable(model_.tables[term.id].name) + ".*)";
    } else if (term.kind == TermKind::Column && !term.asNumber && term.grain == Grain::None) {
      text = std::string(aggregateName(term.aggregate)) + (term.distinct ? "(DISTINCT " : "(") + columnText(term) + ")";
    } else {
      throw Inexpressible{"that cannot be computed beside a metric"};
    }
    const std::string filter = conditionText(term.filter);
    return filter.empty() ? text : "filtered(" + text + ", " + filter + ")";
  }

  // Whether it is about the fact's own row and its parents, and compares them with constants.
  bool isDirect(const Condition& condition) const {
    if (condition.kind == ConditionKind::All || condition.kind == ConditionKind::Any) {
      return !condition.negated &&
             std::ranges::all_of(condition.parts, [&](const Condition& part) { return isDirect(part); });
    }
    const Term& subject = condition.subject;
    return condition.kind == ConditionKind::Test && !condition.query && subject.isPlain() && !subject.asNumber &&
           (subject.isMetricTime || isShown(subject.path) || !isToMany(model_, between(fact_, subject.path)));
  }

  bool isShown(const Path& path) const {
    return std::ranges::any_of(
        needs_.keys, [&](const Term& key) { return between(fact_, key.path).starts_with(between(fact_, path)); });
  }

  relational::ExprPtr directTest(const Condition& condition) {
    relational::Exprs parts;
    std::ranges::transform(condition.parts, std::back_inserter(parts),
                           [&](const Condition& part) { return directTest(part); });
    if (condition.kind != ConditionKind::Test) {
      return condition.kind == ConditionKind::All ? relational::allOf(parts) : relational::anyOf(parts);
    }
    return constantTest(condition, cellFor(condition.subject));
  }

  relational::ExprPtr cellFor(const Term& term) {
    const Column& column = model_.columns[term.id];
    const schema::TablePtr live = statement_.catalog.table(model_.tables[column.table].name);
    const std::optional<int> index = live ? live->find(column.name) : std::nullopt;
    const schema::Type type = index               ? live->columns[*index].type
                              : column.isComputed ? schema::Type(schema::TypeKind::Text)
                                                  : schema::Type();
    columns_.push_back(columnText(term));
    return inGrain(relational::column(static_cast<int>(columns_.size()) - 1, type), term.grain, statement_.request.now);
  }

  // The furthest row that the fact has just one of, on the way to all that the condition speaks of.
  Path holderOf(const Condition& condition) const {
    std::optional<Path> way;
    const auto pass = [&](const Term& term) {
      way = way ? sharedStart(*way, between(fact_, term.path)) : between(fact_, term.path);
    };
    if (condition.owner) {
      pass(*condition.owner);
    } else {
      forTermsOfCondition(condition, pass);
    }
    Path at = fact_;
    for (const Hop hop : way.value_or(Path())) {
      if (isToMany(model_, hop)) {
        break;
      }
      at = followed(at, Path(1, hop));
    }
    return at;
  }

  // The reader's own SQL finds the rows that pass, and the metric is filtered by their keys.
  std::string membershipText(const Path& holder, const Conditions& conditions) {
    const int table = tableAt(model_, query_.root, holder);
    Statement own{model_, statement_.library, statement_.catalog, statement_.request};
    relational::RelationPtr keys = relational::makeRelation(
        innerSelect(own, {.root = query_.root, .outputs = {rowAt(holder, table)}, .conditions = conditions}));
    metric::CheckedSql test{.pieces = {"("}, .type = schema::TypeKind::Boolean};
    std::string call = "checked_sql(" + std::to_string(written_.checkedSql.size());
    for (const int column : identifyingColumns(model_.tables[table])) {
      call += ", " + columnText({.kind = TermKind::Column, .path = holder, .id = column});
      test.pieces.emplace_back(", ");
    }
    test.pieces.back() =
        ") IN (" + relational::printSql(own.isOpaque ? keys : relational::optimize(keys, own.ids)) + ")";
    written_.checkedSql.push_back(std::move(test));
    return call + ")";
  }

  std::string conditionText(const Conditions& conditions) {
    std::vector<std::string> parts;
    std::map<Path, Conditions> indirect;
    for (const Condition& condition : conditions) {
      const Path way = between(fact_, condition.subject.path);
      const auto goesThrough = [&](const Condition& other) {
        return other.kind == ConditionKind::Test && between(fact_, other.subject.path).starts_with(way);
      };
      if (isDirect(condition)) {
        parts.push_back("(" + expression(directTest(condition)) + ")");
      } else if (condition.kind != ConditionKind::Present ||
                 !(way.empty() || isShown(condition.subject.path) || std::ranges::any_of(conditions, goesThrough))) {
        indirect[holderOf(condition)].push_back(condition);
      }
    }
    for (const auto& [holder, own] : indirect) {
      parts.push_back(membershipText(holder, own));
    }
    return text::joinWords(parts, " AND ");
  }

  Statement& statement_;
  const Model& model_;
  const Query& query_;
  const Needs& needs_;
  Path fact_;
  bool hasOneFact_ = true;
  std::vector<std::string> columns_;
  metric::Query written_;
};

metric::Compiled compileMetrics(Statement& statement, const metric::Query& query) {
  try {
    return metric::compile(query, statement.library, statement.catalog);
  } catch (const base::Error& error) {
    if (error.sqlState() == sqlstate::kInsufficientPrivilege) {
      throw;
    }
    throw Inexpressible{error.message()};
  }
}

// Its column ids are its own, so it comes in as text.
schema::TablePtr asTable(const metric::Compiled& compiled) {
  auto table = std::make_shared<schema::Table>(
      schema::Table{.name = {"", "metrics"}, .sql = relational::printSql(compiled.relation)});
  for (const metric::ResultColumn& column : compiled.columns) {
    table->columns.push_back({column.name, column.type});
  }
  return table;
}

}  // namespace

schema::TablePtr valuesOfDimension(Statement& statement, const Column& dimension) {
  const Table& table = statement.model.tables[dimension.table];
  if (table.key.empty()) {
    throw lacksIdentity(table);
  }
  const std::string owner = schema::quoteTable(table.name) + ".";
  metric::Query query{.metrics = {"count(" + owner + "*)"}, .sorted = false};
  for (const int column : table.key) {
    query.dimensions.push_back(owner + schema::quoteIdentifier(statement.model.columns[column].name));
  }
  query.dimensions.push_back(owner + schema::quoteIdentifier(dimension.name));
  if (statement.request.nowIsGiven) {
    query.now = statement.request.now;
  }
  return asTable(compileMetrics(statement, query));
}

metric::Query metricQueryOf(Statement& statement, const Query& query, const Needs& needs) {
  return MetricQueryWriter(statement, query, needs).write();
}

Summary summariseMetrics(Statement& statement, const Query& query, const Needs& needs, bool isWhole) {
  metric::Query written = metricQueryOf(statement, query, needs);
  written.sorted = false;
  const metric::Compiled compiled = compileMetrics(statement, written);
  if (compiled.columns.size() != needs.keys.size() + needs.aggregates.size()) {
    if (isWhole && needs.keys.empty() && needs.aggregates.size() == 1 && query.order.empty()) {
      statement.isOpaque = true;
      return {.select = *compiled.relation->as<relational::Select>()};
    }
    throw Inexpressible{"the metric is a whole query, which takes no conditions or groups"};
  }
  Summary summary;
  relational::Exprs values;
  if (isWhole) {
    statement.isOpaque = true;
    summary.select = *compiled.relation->as<relational::Select>();
    std::ranges::transform(std::exchange(summary.select.outputs, {}), std::back_inserter(values),
                           &relational::Output::value);
  } else {
    const relational::Scan scan = statement.ids.scan(asTable(compiled));
    for (int i = 0; i < std::ssize(compiled.columns); ++i) {
      values.push_back(scan.columnAt(i));
    }
    summary.select.from = {relational::makeRelation(scan)};
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    summary.values[hashOf(i < needs.keys.size() ? needs.keys[i] : needs.aggregates[i - needs.keys.size()])] = values[i];
  }
  return summary;
}

}  // namespace coa::reader
