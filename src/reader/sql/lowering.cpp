#include "reader/sql/lowering.h"

#include <algorithm>
#include <set>

#include "reader/meaning/comparison.h"
#include "reader/meaning/traversal.h"
#include "reader/sql/summary.h"
#include "relational/optimizer.h"

namespace coa::reader {
namespace {

using relational::ExprPtr;
using relational::Exprs;

// Far above the ids of any compiled metric, whose block may become the statement's own.
constexpr relational::ColumnId kOwnOutputs = 1 << 24;

ExprPtr placeInWeek(const ExprPtr& day) {
  const ExprPtr week = relational::textLiteral("Monday Tuesday Wednesday Thursday Friday Saturday Sunday");
  return relational::function("strpos", {week, day}, schema::TypeKind::Integer);
}

// What tells apart two figures that differ only in their period or value.
std::string qualifierOf(const Term& term) {
  if (term.filter.empty() || term.filter.back().op != Op::Equal || term.filter.back().negated ||
      term.filter.back().values.size() != 1) {
    return "";
  }
  const Constant& value = term.filter.back().values[0];
  return "_" + (value.kind == ConstantKind::Period ? "from_" + dayText(value.low) : value.text);
}

class QueryLowering {
 public:
  QueryLowering(Statement& statement, const Query& query, bool isInner)
      : statement_(statement), model_(statement.model), query_(query), isInner_(isInner) {}

  relational::Select run() {
    findNeeds();
    const bool isNested = query_.outputs[0].overGroups != Aggregate::None;
    const bool isWhole = !isInner_ && query_.having.empty() && query_.partition.empty() && !isNested && query_.nth == 0;
    const bool isGoverned = std::ranges::count(needs_.aggregates, TermKind::Metric, &Term::kind) > 0;
    summary_ =
        isGoverned ? summariseMetrics(statement_, query_, needs_, isWhole) : summarise(statement_, query_, needs_);
    if (!summary_.select.outputs.empty()) {
      return std::move(summary_.select);
    }
    for (const Condition& test : query_.having) {
      const ExprPtr passes = test.query ? yardstickTest(test) : constantTest(test, valueOf(test.subject));
      relational::addCondition(summary_.select.groupBy ? summary_.select.having : summary_.select.where, passes);
    }
    Exprs values;
    std::ranges::transform(columns_, std::back_inserter(values), [&](const Term& term) { return valueOf(term); });
    if (isNested) {
      aggregateGroups(values);
    } else if (!query_.partition.empty() || query_.nth > 0) {
      limitEachPartition(values);
    } else {
      sort(values);
    }
    round(values);
    name(values, isGoverned && isWhole);
    return std::move(summary_.select);
  }

  std::vector<Term> columns() && { return std::move(columns_); }

 private:
  std::vector<int> shownColumns(const Table& table, Detail detail) const {
    const schema::TablePtr live = statement_.catalog.table(table.name);
    const auto indexOf = [&](int id) { return live ? live->find(model_.columns[id].name) : std::nullopt; };
    const auto readable = [&](std::vector<int> columns) {
      std::erase_if(columns, [&](int id) { return !indexOf(id) || !live->columns[*indexOf(id)].readable; });
      return columns;
    };
    std::vector<int> columns = detail == Detail::Everything ? readable(table.columns)
                               : detail == Detail::Key      ? table.key
                                                            : table.shown;
    const bool isUnique = columns.size() == 1 && indexOf(columns[0]) &&
                          std::ranges::count(live->keys, std::vector{*indexOf(columns[0])}) > 0;
    if (detail == Detail::NameAndKey && !isUnique && table.key.size() == 1) {
      std::ranges::copy(readable(table.key), std::back_inserter(columns));
    }
    return columns.empty() ? table.columns : columns;
  }

  void addColumnsOf(const Term& term, bool asIdentity, std::vector<Term>& columns) const {
    if (!term.isRow()) {
      addTerm(columns, term);
      return;
    }
    const Table& table = model_.tables[term.id];
    std::vector<int> ids = asIdentity ? identifyingColumns(table) : shownColumns(table, term.detail);
    if (ids.empty()) {
      throw lacksIdentity(table);
    }
    for (const int id : ids) {
      addTerm(columns, {.kind = TermKind::Column, .path = term.path, .id = id});
    }
  }

  // A name that is declared unique tells the rows apart as well as their key.
  bool isNamedUniquely(const Term& key) const {
    return key.isRow() && shownColumns(model_.tables[key.id], Detail::NameAndKey).size() == 1 &&
           model_.tables[key.id].shown.size() == 1 && model_.tables[key.id].key.size() == 1 &&
           hasTerm(columns_, {.kind = TermKind::Column, .path = key.path, .id = model_.tables[key.id].shown[0]});
  }

  void need(const Term& term) {
    if (!term.isAggregated()) {
      addTerm(needs_.keys, term);
    }
    forAggregatesOf(term, [&](Term own) {
      own.overGroups = Aggregate::None;
      addTerm(needs_.aggregates, std::move(own));
    });
  }

  void findNeeds() {
    for (const Term& output : query_.outputs) {
      addColumnsOf(output, isInner_, columns_);
    }
    for (const SortKey& key : query_.order) {
      std::vector<Term> columns;
      Term term = key.term;
      term.detail = term.isRow() && model_.tables[term.id].shown.empty() ? Detail::Key : Detail::Name;
      addColumnsOf(term, false, columns);
      std::ranges::for_each(columns, [&](Term& column) { order_.push_back({std::move(column), key.descending}); });
    }
    std::ranges::for_each(columns_, [&](const Term& term) { need(term); });
    std::ranges::for_each(order_, [&](const SortKey& key) { need(key.term); });
    std::ranges::for_each(query_.having, [&](const Condition& test) { need(test.subject); });
    for (const Term& key : query_.groups) {
      if (!isNamedUniquely(key)) {
        addColumnsOf(key, true, needs_.keys);
      }
    }
    for (const Term& key : query_.partition) {
      addColumnsOf(key, true, partition_);
      addColumnsOf(key, true, needs_.keys);
    }
  }

  ExprPtr valueOf(Term term) const {
    if (term.isShareOfTotal()) {
      statement_.isOpaque = true;
      const ExprPtr part = valueOf(term.operands[0]);
      return formulaOf(term.operation, part, relational::over(aggregateOf(Aggregate::Sum, part), {}, {}));
    }
    if (term.kind == TermKind::Formula && term.aggregate == Aggregate::None && term.isAggregated()) {
      return formulaOf(term.operation, valueOf(term.operands[0]), valueOf(term.operands[1]));
    }
    term.overGroups = Aggregate::None;
    return summary_.values.at(hashOf(term));
  }

  // The yardstick is one row, so joining it repeats nothing.
  ExprPtr yardstickTest(const Condition& test) {
    statement_.isOpaque = true;
    relational::Select yardstick = innerSelect(statement_, *test.query);
    const ExprPtr value = yardstick.outputs[0].expr();
    summary_.select.from.push_back(relational::makeRelation(std::move(yardstick)));
    return comparisonTest(test, valueOf(test.subject),
                          summary_.select.groupBy ? aggregateOf(Aggregate::Maximum, value) : value);
  }

  void wrap(Exprs& values) {
    for (ExprPtr& value : values) {
      value = statement_.ids.expose(summary_.select, "value", value);
    }
    summary_.select = {.from = {relational::makeRelation(std::move(summary_.select))}};
  }

  void aggregateGroups(Exprs& values) {
    wrap(values);
    summary_.select.groupBy.emplace();
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = aggregateOf(columns_[i].overGroups, values[i]);
    }
  }

  void limitEachPartition(Exprs& values) {
    statement_.isOpaque = true;
    Exprs keys;
    std::ranges::transform(partition_, std::back_inserter(keys), [&](const Term& key) { return valueOf(key); });
    const ExprPtr measure = valueOf(order_[0].term);
    std::vector<std::string> pieces(keys.size() + 2, ", ");
    pieces.front() = std::string(query_.nth > 0 ? "dense_rank" : query_.withTies ? "rank" : "row_number") + "() OVER (";
    pieces.front() += keys.empty() ? "ORDER BY " : "PARTITION BY ";
    if (!keys.empty()) {
      pieces[keys.size()] = " ORDER BY ";
    }
    relational::addCondition(summary_.select.groupBy ? summary_.select.having : summary_.select.where,
                             query_.nth > 0 ? relational::isNotNull(measure) : relational::boolean(true));
    pieces.back() = order_[0].descending ? " DESC NULLS LAST)" : ")";
    keys.push_back(measure);
    values.push_back(relational::fragment(pieces, std::move(keys), schema::TypeKind::BigInt));
    wrap(values);
    summary_.select.where = {relational::compare(
        values.back(), query_.nth > 0 ? "=" : "<=", relational::integerLiteral(std::max(query_.nth, query_.limit)))};
    summary_.select.distinct = query_.nth > 0 && query_.distinct;
    summary_.select.order = {{values.front()}};
    if (query_.nth == 0) {
      summary_.select.order.push_back({values.back()});
    }
    values.pop_back();
  }

  void sort(const Exprs& values) {
    relational::Select& select = summary_.select;
    for (const SortKey& key : order_) {
      select.order.push_back({valueOf(key.term), key.descending,
                              key.descending ? relational::NullOrder::Last : relational::NullOrder::Default});
    }
    const auto isShown = [&](const SortKey& key) { return hasTerm(columns_, key.term); };
    select.distinct = query_.distinct && !query_.withTies && std::ranges::all_of(order_, isShown);
    if (query_.distinct && !select.distinct && !query_.withTies) {
      throw Inexpressible{"distinct values have no one place in that order"};
    }
    if (query_.limit > 0) {
      select.limit = query_.limit;
      select.withTies = query_.withTies;
    }
    // The same question gives the same rows in the same order.
    for (std::size_t i = 0; i < values.size() && !isInner_ && !query_.withTies && (query_.grouped || query_.limit > 0);
         ++i) {
      const auto isSorted = [&](const relational::SortKey& key) { return relational::same(key.value, values[i]); };
      if (columns_[i].isPlain() && model_.columns[columns_[i].id].kind != ValueKind::Other &&
          std::ranges::none_of(select.order, isSorted)) {
        select.order.push_back(
            {columns_[i].grain == Grain::Weekday && !select.distinct ? placeInWeek(values[i]) : values[i]});
      }
    }
  }

  void round(Exprs& values) const {
    for (ExprPtr& value : values) {
      if (query_.decimals && value->type.isNumber() && !value->type.isInteger()) {
        value = relational::function(
            "round", {relational::cast(value, schema::TypeKind::Numeric), relational::integerLiteral(*query_.decimals)},
            schema::TypeKind::Numeric);
      }
    }
  }

  std::string nameOf(const Term& term, bool qualified) const {
    const std::string over =
        term.overGroups == Aggregate::None ? "" : std::string(aggregateName(term.overGroups)) + "_";
    const std::string own = term.aggregate == Aggregate::None ? "" : std::string(aggregateName(term.aggregate)) + "_";
    switch (term.kind) {
      case TermKind::Metric:
        return over + model_.metrics[term.id].definition.name;
      case TermKind::Formula:
        return over + own +
               (term.operation == '%'        ? "percentage"
                : term.operation == '/'      ? "ratio"
                : term.operation == '-'      ? "difference"
                : term.operation == kElapsed ? std::string(unitName(term.id))
                                             : "value");
      case TermKind::Column:
        return over + own + (qualified ? model_.tables[model_.columns[term.id].table].name.name + "_" : "") +
               (term.grain == Grain::None ? model_.columns[term.id].name : std::string(grainName(term.grain)));
      default:
        return over + (qualified ? model_.tables[term.id].name.name + "_" : "") + "count";
    }
  }

  void name(const Exprs& values, bool sharesIds) {
    constexpr std::size_t kLongestName = 60;
    std::set<std::string> taken;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::string plain = nameOf(columns_[i], false);
      const bool clashes =
          std::ranges::count(columns_, plain, [&](const Term& term) { return nameOf(term, false); }) > 1;
      const std::string qualifier = clashes ? qualifierOf(columns_[i]) : "";
      const std::string wanted = nameOf(columns_[i], clashes && qualifier.empty()) + qualifier;
      std::string unique = wanted.size() > kLongestName ? "column" : wanted;
      for (int number = 2; !taken.insert(unique).second; ++number) {
        unique = (wanted.size() > kLongestName ? "column" : wanted) + "_" + std::to_string(number);
      }
      summary_.select.outputs.push_back({statement_.ids.next() + (sharesIds ? kOwnOutputs : 0), unique, values[i]});
    }
  }

  Statement& statement_;
  const Model& model_;
  const Query& query_;
  bool isInner_;
  std::vector<Term> columns_;
  std::vector<SortKey> order_;
  std::vector<Term> partition_;
  Needs needs_;
  Summary summary_;
};

bool conditionsUseMetrics(const Conditions& conditions) {
  return std::ranges::any_of(conditions, [](const Condition& condition) {
    return (condition.query && usesMetrics(*condition.query)) || conditionsUseMetrics(condition.parts);
  });
}

}  // namespace

bool usesMetrics(const Query& query) {
  bool found = conditionsUseMetrics(query.conditions);
  forAllTerms(query, [&](const Term& term) { found |= term.kind == TermKind::Metric; });
  return found;
}

relational::Select innerSelect(Statement& statement, const Query& query) {
  return QueryLowering(statement, query, true).run();
}

Lowered lower(Statement& statement, const Query& query) {
  QueryLowering lowering(statement, query, false);
  const relational::RelationPtr select = relational::makeRelation(lowering.run());
  const relational::RelationPtr rows = statement.isOpaque ? select : relational::optimize(select, statement.ids);
  if (query.asksWhether) {
    return {relational::makeRelation(
        relational::Select{.outputs = {{statement.ids.next(), "answer", relational::exists(rows)}}})};
  }
  return {rows, std::move(lowering).columns()};
}

}  // namespace coa::reader
