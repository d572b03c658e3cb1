#include "pg/fdw/statement.h"

#include <algorithm>

#include "pg/bridge/errors.h"
#include "pg/fdw/calendar.h"
#include "pg/fdw/expressions.h"
#include "pg/fdw/sql_text.h"
#include "text/names.h"

extern "C" {
#include <nodes/makefuncs.h>
}

namespace coa::pg {
namespace {

using Nodes = std::vector<Node*>;
using Texts = std::vector<std::string>;

std::string columnAlias(AttrNumber number) { return "c" + std::to_string(number); }

std::vector<AttrNumber> columnsIn(void* expression) {
  std::vector<AttrNumber> numbers;
  const Bitmapset* set = guarded([expression] { return attributesIn(expression, kViewColumn); });
  for (int number = 0; (number = bms_next_member(set, number)) > 0;) {
    numbers.push_back(static_cast<AttrNumber>(number));
  }
  return numbers;
}

std::string fromClause(const std::string& query, const Texts& aliases) {
  return " FROM (" + query + ") AS v" + (aliases.empty() ? "" : "(" + text::joinWords(aliases, ", ") + ")");
}

std::string groupByFirst(std::size_t count) {
  Texts positions;
  for (std::size_t position = 1; position <= count; ++position) {
    positions.push_back(std::to_string(position));
  }
  return positions.empty() ? "" : " GROUP BY " + text::joinWords(positions, ", ");
}

// A FROM clause with the view's rows at the grain of `dimensions`, and with `metrics`, under their columnAlias.
std::string rowsOf(MetricView& view, const ScanPlan& plan, const std::vector<AttrNumber>& dimensions,
                   const std::vector<AttrNumber>& metrics) {
  ViewQuery query{.conditions = elementsOf<Node>(plan.conditions), .metrics = metrics};
  Texts aliases;
  for (const AttrNumber dimension : dimensions) {
    query.keys.push_back({.column = dimension});
    aliases.push_back(columnAlias(dimension));
  }
  // With no key a metric query has one row even where the view has none.
  if (dimensions.empty() && !view.dimensions().empty()) {
    query.keys.push_back({.expression = guarded([] { return makeBoolConst(true, false); })});
    aliases.emplace_back("present");
  }
  std::ranges::transform(metrics, std::back_inserter(aliases), columnAlias);
  // A row is there if any metric has a value for it, whichever of them are shown.
  for (const int metric : eachInt(plan.kind == ScanPlan::Kind::Distinct ? plan.metrics : NIL)) {
    query.metrics.push_back(static_cast<AttrNumber>(metric));
  }
  query.withEveryMetric = query.metrics.size() == metrics.size();
  return fromClause(view.compile(query), aliases);
}

// For a reader to whom it is the same how often a combination of these dimensions comes.
std::string valuesOf(MetricView& view, const ScanPlan& plan, const std::vector<AttrNumber>& dimensions) {
  try {
    return rowsOf(view, plan, dimensions, {});
  } catch (const base::Error& error) {
    if (error.sqlState() != sqlstate::kFeatureNotSupported) {
      throw;
    }
  }
  // A metric such as last month's has no rows without a period.
  return rowsOf(view, plan, view.dimensions(), {});
}

std::string rowsStatement(const ScanPlan& plan, MetricView& view) {
  std::vector<AttrNumber> dimensions;
  std::vector<AttrNumber> metrics;
  Texts outputs;
  for (const ViewColumn& column : view.columns()) {
    const bool isRead = list_member_int(plan.columns, column.number);
    if (isRead || (!column.isMetric && plan.kind == ScanPlan::Kind::Rows)) {
      (column.isMetric ? metrics : dimensions).push_back(column.number);
    }
    outputs.push_back(castTo(isRead ? columnAlias(column.number) : "NULL", column.type));
  }
  const std::string select = "SELECT " + text::joinWords(outputs, ", ");
  if (plan.kind == ScanPlan::Kind::Rows) {
    return select + rowsOf(view, plan, dimensions, metrics);
  }
  return dimensions.empty() && plan.metrics != NIL ? select : select + valuesOf(view, plan, dimensions);
}

// The groups of one grouping set. They come from one metric query, unless some measures have conditions of their own or
// other aggregates read the view's rows. Each of those is a part, and the parts are merged on their keys.
class GroupingSet {
 public:
  GroupingSet(const ScanPlan& plan, MetricView& view, const List* set) : plan_(plan), view_(view), set_(set) {
    for (const int position : eachInt(set)) {
      keys_.push_back(static_cast<Node*>(list_nth(plan.keys, position)));
    }
  }

  std::string statement() && {
    Texts outputs;
    for (int position = 0; position < list_length(plan_.keys); ++position) {
      const auto positions = eachInt(set_);
      const auto place = std::ranges::find(positions, position);
      outputs.push_back(place != positions.end()
                            ? keyAlias(place - positions.begin())
                            : castTo("NULL", exprType(static_cast<Node*>(list_nth(plan_.keys, position)))));
    }
    for (Node* aggregate : each<Node>(plan_.aggregates)) {
      outputs.push_back(IsA(aggregate, GroupingFunc) ? groupingBits(as<GroupingFunc>(aggregate))
                                                     : valueOf(as<Aggref>(aggregate)));
    }
    Texts aliases;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      aliases.push_back(keyAlias(i));
    }
    for (std::size_t i = 0; i < values_.size(); ++i) {
      aliases.push_back(valueAlias(i));
    }
    return "SELECT " + text::joinWords(outputs, ", ") + fromClause(mergedParts(aliases), aliases);
  }

 private:
  // A metric under a condition, or else an aggregate over rows.
  struct Value {
    std::size_t part;
    Oid type;
    AttrNumber metric = 0;
    Aggref* overRows = nullptr;

    bool operator==(const Value&) const = default;
  };
  struct Part {
    Node* condition = nullptr;
    bool overRows = false;

    bool operator==(const Part& other) const { return overRows == other.overRows && equal(condition, other.condition); }
  };

  static std::string keyAlias(std::size_t index) { return "k" + std::to_string(index + 1); }
  static std::string valueAlias(std::size_t index) { return "a" + std::to_string(index + 1); }

  template <class Element>
  static std::size_t placeOf(std::vector<Element>& list, const Element& element) {
    const auto place = static_cast<std::size_t>(std::ranges::find(list, element) - list.begin());
    if (place == list.size()) {
      list.push_back(element);
    }
    return place;
  }

  std::string groupingBits(const GroupingFunc& call) const {
    int bits = 0;
    for (const int position : eachInt(call.refs)) {
      bits = bits * 2 + (list_member_int(set_, position) ? 0 : 1);
    }
    return std::to_string(bits);
  }

  std::string valueOf(Aggref& aggregate) {
    const std::vector<AttrNumber> read = columnsIn(aggregate.args);
    if (read.empty() || !view_.column(read.front()).isMetric) {
      return valueAlias(placeOf(values_, {placeOf(parts_, {.overRows = true}), aggregate.aggtype, 0, &aggregate}));
    }
    const std::size_t part = placeOf(parts_, {reinterpret_cast<Node*>(aggregate.aggfilter)});
    auto* value = reinterpret_cast<Node*>(as<TargetEntry>(linitial(aggregate.args)).expr);
    view_.checkAggregate(guarded([&] { return builtInName(aggregate.aggfnoid); }), value, read.front());
    const auto alias = [&](AttrNumber metric) {
      return valueAlias(placeOf(values_, {part, view_.column(metric).type, metric}));
    };
    return castTo(sqlOf(value, alias), aggregate.aggtype);
  }

  std::string mergedParts(const Texts& aliases) {
    if (parts_.size() == 1) {
      return metricPart(0);
    }
    Texts parts;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      parts.push_back(parts_[part].overRows ? rowsPart(part) : metricPart(part));
    }
    Texts outputs(aliases.begin(), aliases.begin() + std::ssize(keys_));
    for (std::size_t i = 0; i < values_.size(); ++i) {
      outputs.push_back("coa_runtime.sole(" + valueAlias(i) + ")");
    }
    return "SELECT " + text::joinWords(outputs, ", ") + fromClause(text::joinWords(parts, " UNION ALL "), aliases) +
           groupByFirst(keys_.size());
  }

  std::string rowsPart(std::size_t part) {
    Texts outputs;
    for (Node* key : keys_) {
      outputs.push_back(castTo(sqlOf(key, columnAlias), exprType(key)));
    }
    List* read = plan_.keys;
    for (const Value& value : values_) {
      read = guarded([&] { return listOf({read, value.overRows}); });
      outputs.push_back(value.part == part ? sqlOf(reinterpret_cast<Node*>(value.overRows), columnAlias)
                                           : castTo("NULL", value.type));
    }
    const std::string rows =
        plan_.countsRows ? rowsOf(view_, plan_, view_.dimensions(), {}) : valuesOf(view_, plan_, columnsIn(read));
    return "SELECT " + text::joinWords(outputs, ", ") + rows + groupByFirst(keys_.size());
  }

  std::string metricPart(std::size_t part) {
    ViewQuery query{.conditions = elementsOf<Node>(plan_.conditions)};
    if (auto* own = reinterpret_cast<Expr*>(parts_[part].condition)) {
      std::ranges::copy(each<Node>(guarded([own] { return make_ands_implicit(own); })),
                        std::back_inserter(query.conditions));
    }
    Texts outputs = addKeys(query);
    Texts aliases;
    for (std::size_t i = 0; i < query.keys.size(); ++i) {
      aliases.push_back(keyAlias(i));
    }
    for (const Value& value : values_) {
      if (value.part == part) {
        query.metrics.push_back(value.metric);
        aliases.push_back(columnAlias(value.metric));
      }
      outputs.push_back(value.part == part ? aliases.back() : castTo("NULL", value.type));
    }
    // The first part also says which groups there are, even if every measure has a condition.
    if (query.metrics.empty()) {
      std::ranges::copy(eachInt(plan_.metrics), std::back_inserter(query.metrics));
    }
    return "SELECT " + text::joinWords(outputs, ", ") + fromClause(view_.compile(query), aliases);
  }

  // Returns each key as SQL over the keys of the metric query.
  Texts addKeys(ViewQuery& query) const {
    const std::map<AttrNumber, std::string> periods = periodsOf(keys_);
    Texts outputs;
    for (Node* key : keys_) {
      const std::optional<AttrNumber> time = calendarColumnOf(key);
      const std::string grain = time && periods.contains(*time) ? view_.grainFor(*time, periods.at(*time)) : "";
      if (!grain.empty()) {
        const std::string start = keyAlias(placeOf(query.keys, {.column = *time, .grain = grain}));
        outputs.push_back(sqlOf(key, [&](AttrNumber column) { return castTo(start, view_.column(column).type); }));
      } else {
        const ViewKey plain = IsA(key, Var) ? ViewKey{.column = as<Var>(key).varattno} : ViewKey{.expression = key};
        outputs.push_back(keyAlias(placeOf(query.keys, plain)));
      }
      outputs.back() = castTo(outputs.back(), exprType(key));
    }
    return outputs;
  }

  const ScanPlan& plan_;
  MetricView& view_;
  const List* set_;
  Nodes keys_;
  std::vector<Part> parts_{Part{}};
  std::vector<Value> values_;
};

}  // namespace

std::string statementFor(const ScanPlan& plan, MetricView& view, bool repeatsRows) {
  if (plan.kind != ScanPlan::Kind::Groups) {
    return rowsStatement(plan, view);
  }
  if (repeatsRows && plan.countsRows) {
    throw base::Error(sqlstate::kFeatureNotSupported, "cannot count rows beside a metric over a join that repeats them")
        .withHint("Use IN or EXISTS in place of the join, or aggregate the view in a subquery first.");
  }
  Texts sets;
  for (const List* set : each<List>(plan.groupingSets)) {
    sets.push_back(GroupingSet(plan, view, set).statement());
  }
  return text::joinWords(sets, " UNION ALL ");
}

}  // namespace coa::pg
