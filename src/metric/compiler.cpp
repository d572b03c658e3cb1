#include "metric/compiler.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "metric/column_names.h"
#include "metric/entries.h"
#include "metric/limits.h"
#include "metric/planner.h"
#include "metric/rollup/matching.h"
#include "metric/row_translator.h"
#include "metric/whole_select.h"
#include "sqltext/subqueries.h"
#include "sqltext/tokens.h"
#include "text/suggestion.h"
#include "text/trim.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using sqltext::Node;
using sqltext::NodeKind;

bool isBareName(const Node& node) { return node.kind == NodeKind::Name && node.name.size() == 1 && !node.star; }

void addConjuncts(const Node& condition, std::vector<const Node*>& conjuncts) {
  if (condition.kind == NodeKind::And) {
    std::ranges::for_each(condition.arguments, [&](const Node& part) { addConjuncts(part, conjuncts); });
  } else {
    conjuncts.push_back(&condition);
  }
}

// Takes a word, in any case, off the end of the text.
bool takeLastWord(std::string& text, const std::string& word) {
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  if (!sqltext::folded(text).ends_with(" " + word)) {
    return false;
  }
  text.resize(text.size() - word.size());
  return true;
}

// "a, b desc" as two, unless the comma lies within brackets or quotes.
std::vector<std::string> splitAtCommas(const std::vector<std::string>& texts) {
  std::vector<std::string> parts;
  for (const std::string& text : texts) {
    parts.emplace_back();
    int depth = 0;
    for (const std::string_view token : sqltext::tokensOf(text)) {
      depth += (token == "(" || token == "[" ? 1 : 0) - (token == ")" || token == "]" ? 1 : 0);
      if (token == "," && depth == 0) {
        parts.emplace_back();
      } else if (token != " " || !parts.back().empty()) {
        parts.back() += token;
      }
    }
  }
  return parts;
}

class QueryCompiler {
 public:
  explicit QueryCompiler(Context& context) : context_(context), query_(context.query), scope_(context.scope()) {}

  Compiled compile() {
    checkSize();
    std::ranges::for_each(query_.metrics, [this](const std::string& text) { readMetric(text); });
    std::ranges::for_each(query_.dimensions, [this](const std::string& text) { readDimension(text); });
    readFilter();
    Binder binder(context_, request_);
    for (Asked& metric : metrics_) {
      try {
        metric.value = binder.bind(term(*metric.node));
      } catch (base::Error& error) {
        if (!error.detail().empty() || !isBareName(*metric.node)) {
          throw;
        }
        throw std::move(error).withDetail("Metric \"" + metric.name + "\" needs it.");
      }
    }
    const Exprs parts = query_.splitsRatio ? binder.partsOfRatio(metrics_[0].value) : Exprs();
    const bool onlyAdds =
        query_.splitsRatio && std::ranges::all_of(binder.measuresOf(parts.empty() ? valuesOf(metrics_) : parts),
                                                  [](const Measure* measure) { return addsUp(measure->nature); });
    for (const ExprPtr& part : parts) {
      metrics_.push_back({.name = metrics_.size() == 1 ? "numerator" : "denominator", .value = part});
    }
    const Measure& first = *binder.measuresOf(valuesOf(metrics_))[0];
    listColumnsOfSelect(first);
    nameColumns(first);
    Planner planner(context_, request_);
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
      dimensions_[i].value = rel::column(context_.ids.next(), planner.keysOf(first)[i].value->type);
    }
    binder.resultColumn = [this](const Node& node) { return resultColumn(node); };
    Exprs formulas = valuesOf(metrics_);
    Exprs having;
    for (const Node* condition : onValues_) {
      having.push_back(formulas.emplace_back(binder.bind(term(*condition))));
    }
    std::vector<rel::SortKey> order;
    for (const std::string& text : splitAtCommas(query_.order)) {
      formulas.push_back(order.emplace_back(sortKeyOf(text, binder)).value);
    }
    const Measures measures = binder.measuresOf(formulas);
    Grouped grouped = planner.plan(measures, query_.time.fill || binder.asksToFill());
    checkParameters();
    Compiled compiled{.relation = finish(std::move(grouped), having, std::move(order)),
                      .tables = {context_.tables.begin(), context_.tables.end()},
                      .hasSelect = context_.hasSelect,
                      .onlyAdds = onlyAdds};
    for (const rel::Output& output : compiled.relation->as<rel::Select>()->outputs) {
      const std::size_t i = compiled.columns.size();
      const auto repeats = [&](const Measure* measure) {
        return measure->source->readsChildren(planner.keysOf(*measure)[i].value);
      };
      const bool isMetric = i >= dimensions_.size();
      compiled.columns.push_back(
          {output.name, output.value->type, isMetric, !isMetric && std::ranges::any_of(measures, repeats)});
    }
    return compiled;
  }

 private:
  struct Asked {
    const Node* node = nullptr;
    std::string alias;
    std::string name;
    ExprPtr value;
  };

  static Exprs valuesOf(const std::vector<Asked>& columns) {
    Exprs values;
    std::ranges::transform(columns, std::back_inserter(values), &Asked::value);
    return values;
  }

  Term term(const Node& node) const { return context_.term(node, scope_); }

  void checkSize() const {
    if (query_.metrics.empty()) {
      throw base::Error(sqlstate::kInvalidParameterValue, "a metric query needs at least one metric")
          .withHint("The view coa.metrics lists them.");
    }
    if (query_.metrics.size() + query_.dimensions.size() + query_.order.size() > limits::kMetricQueryColumns) {
      throw base::Error(sqlstate::kProgramLimitExceeded, "a metric query can have at most " +
                                                             std::to_string(limits::kMetricQueryColumns) +
                                                             " metrics, dimensions and sort keys");
    }
  }

  void readMetric(const std::string& text) {
    const MetricEntry entry = readMetricEntry(text, context_.library);
    if (entry.named != nullptr) {
      const std::string& name = entry.named->definition.name;
      metrics_.push_back({&context_.keep({.kind = NodeKind::Name, .name = {name}}), entry.alias, name});
      return;
    }
    sqltext::Aliased parsed = sqltext::parseAliased(text, "metric");
    const Node& node = context_.keep(std::move(parsed.expression));
    if (parsed.alias && entry.alias.empty()) {
      context_.library.named(text);  // Two words are a name that is misspelled, and not an alias.
    }
    const Node& call = node.kind == NodeKind::Filtered || node.kind == NodeKind::WithinGroup ? node.arguments[0] : node;
    metrics_.push_back({&node, entry.alias,
                        isBareName(node) ? context_.library.named(node.name[0]).definition.name
                                         : (call.kind == NodeKind::Call ? call.text : "value")});
  }

  void readDimension(const std::string& text) {
    sqltext::Aliased parsed = parseDimension(text);
    addDimension(std::move(parsed.expression), parsed.alias.value_or(""));
  }

  void addDimension(Node node, std::string alias) {
    dimensions_.push_back({&context_.keep(std::move(node)), std::move(alias)});
    request_.keys.push_back(term(*dimensions_.back().node));
  }

  bool isColumn(const std::string& name) const { return !scope_.model().tablesWith(name).empty(); }

  // A metric that the query asks for comes before a column of its name, and any other metric after.
  bool isOnValues(const Node& node) const {
    base::checkpoint();
    if (isBareName(node)) {
      const std::string& name = node.name[0];
      const auto isNamed = [&](const Asked& asked) {
        const bool keepsName = asked.alias.empty() || isBareName(*asked.node);
        return asked.alias == name || (keepsName && sqltext::folded(asked.name) == sqltext::folded(name));
      };
      return std::ranges::any_of(metrics_, isNamed) ||
             (!isMetricTime(node) && !isColumn(name) && context_.library.find(name) != nullptr);
    }
    return isAggregateCall(node) || isMetricFunction(node) ||
           (!readsOtherRows(node) &&
            std::ranges::any_of(node.arguments, [this](const Node& argument) { return isOnValues(argument); }));
  }

  void expandAliases(Node& node) const {
    base::checkpoint();
    for (const Asked& dimension : dimensions_) {
      if (isBareName(node) && node.name[0] == dimension.alias &&
          (dimension.node->kind == NodeKind::Name || !isColumn(dimension.alias))) {
        node = *dimension.node;
        return;
      }
    }
    if (!isAggregateCall(node) && !isMetricFunction(node) && (node.kind != NodeKind::Call || node.text != "per")) {
      std::ranges::for_each(node.arguments, [this](Node& argument) { expandAliases(argument); });
    }
  }

  void readFilter() {
    if (!query_.filter || text::isBlank(*query_.filter)) {
      return;
    }
    Node filter = sqltext::parseExpression(sqltext::quoteSubqueries(*query_.filter), "filter");
    if (!query_.ofView) {
      expandAliases(filter);
    }
    std::vector<const Node*> conjuncts;
    addConjuncts(context_.keep(std::move(filter)), conjuncts);
    for (const Node* conjunct : conjuncts) {
      if (!query_.ofView && isOnValues(*conjunct)) {
        onValues_.push_back(conjunct);
      } else {
        request_.filters.push_back(term(*conjunct));
      }
    }
  }

  // Asked alone and by nothing, a SELECT of several columns gives its own rows.
  void listColumnsOfSelect(const Measure& measure) {
    const schema::Table& table = *measure.source->root().relation->as<rel::Scan>()->table;
    if (!measure.ofSelect || query_.ofView || table.columns.size() == 1 || !dimensions_.empty() ||
        metrics_.size() > 1 || metrics_[0].value->kind != rel::ExprKind::Column || !measure.windows.empty() ||
        measure.totalWithin || measure.snapshot) {
      return;
    }
    request_.listsSelect = true;
    for (int i = 0; i < std::ssize(table.columns); ++i) {
      if (i != valueColumnOf(table)) {
        addDimension({.kind = NodeKind::Name, .name = {table.columns[i].name}}, "");
      }
    }
  }

  void nameColumns(const Measure& first) {
    std::vector<NameChoices> choices;
    choices.reserve(dimensions_.size() + metrics_.size());
    for (const Asked& dimension : dimensions_) {
      choices.push_back(dimension.alias.empty() ? namesOfDimension(term(*dimension.node), first.source->root().table)
                                                : NameChoices{{dimension.alias}, true});
    }
    for (const Asked& metric : metrics_) {
      choices.push_back({{metric.alias.empty() ? metric.name : metric.alias}, !metric.alias.empty()});
    }
    const std::vector<std::string> names = uniqueNames(choices);
    for (std::size_t i = 0; i < names.size(); ++i) {
      (i < dimensions_.size() ? dimensions_[i] : metrics_[i - dimensions_.size()]).name = names[i];
    }
    request_.names.assign(names.begin(), names.begin() + std::ssize(dimensions_));
  }

  ExprPtr resultColumn(const Node& node) const {
    for (const std::vector<Asked>* columns : {&metrics_, &dimensions_}) {
      for (const Asked& column : *columns) {
        if (isBareName(node) && (column.name == node.name[0] || sqltext::folded(column.name) == node.name[0])) {
          return column.value;
        }
      }
    }
    const auto found = std::ranges::find_if(dimensions_, [&](const Asked& asked) { return *asked.node == node; });
    return found == dimensions_.end() ? nullptr : found->value;
  }

  ExprPtr sortedValue(const std::string& text, Binder& binder) {
    std::size_t position = 0;
    for (const std::vector<Asked>* columns : {&dimensions_, &metrics_}) {
      for (const Asked& column : *columns) {
        if (++position; text == column.name || text == std::to_string(position)) {
          return column.value;
        }
      }
    }
    const Node& node = context_.keep(sqltext::parseExpression(text, "sort key"));
    for (const Asked& dimension : dimensions_) {
      if (!resultColumn(node) && dimension.node->kind == NodeKind::Grain && dimension.node->arguments[0] == node) {
        return dimension.value;
      }
    }
    if (!resultColumn(node) && node.arguments.empty() && !isOnValues(node)) {
      std::vector<std::string> known = request_.names;
      std::ranges::transform(metrics_, std::back_inserter(known), &Asked::name);
      throw base::Error(sqlstate::kUndefinedColumn, "cannot sort by \"" + text + "\"")
          .withDetail("It is neither a column of the result nor a metric.")
          .withHint(text::suggestion(text, known));
    }
    return binder.bind(term(node));
  }

  // Nulls come last either way, so that the top rows are those with a value.
  rel::SortKey sortKeyOf(std::string text, Binder& binder) {
    const bool nullsFirst = takeLastWord(text, "nulls first");
    takeLastWord(text, "nulls last");
    bool descending = takeLastWord(text, "desc");
    takeLastWord(text, "asc");
    text.erase(text.find_last_not_of(' ') + 1);
    if (text.starts_with('-') && text.find_first_of(" +-*/", 1) == std::string::npos) {
      text.erase(0, 1);
      descending = !descending;
    }
    const rel::NullOrder nulls = nullsFirst ? rel::NullOrder::First : rel::NullOrder::Last;
    return {sortedValue(text, binder), descending, nullsFirst == descending ? rel::NullOrder::Default : nulls};
  }

  void checkParameters() const {
    for (const auto& [name, value] : query_.parameters) {
      if (!context_.parameters.contains(name) && !query_.ofView) {
        throw base::Error(sqlstate::kUndefinedParameter, "no metric of the query has the parameter :" + name)
            .withHint(text::suggestion(name, {context_.parameters.begin(), context_.parameters.end()}));
      }
    }
  }

  rel::RelationPtr finish(Grouped grouped, const Exprs& having, std::vector<rel::SortKey> order) {
    rel::Select& select = grouped.select;
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
      const ExprPtr& key = dimensions_[i].value;
      grouped.values[key->id] = grouped.keys[i];
      context_.ids.expose(select, dimensions_[i].name, grouped.keys[i]);
      const bool isSorted = !query_.order.empty() || (query_.sorted && !request_.listsSelect);
      if (isSorted && std::ranges::none_of(order, [&](const rel::SortKey& known) { return known.value == key; })) {
        order.push_back({key});
      }
    }
    for (const Asked& metric : metrics_) {
      context_.ids.expose(select, metric.name, rel::substitute(metric.value, grouped.values));
    }
    for (const ExprPtr& condition : having) {
      if (condition->type.kind != rel::TypeKind::Boolean) {
        throw base::Error(sqlstate::kDatatypeMismatch,
                          "a filter must be of type boolean, not " + condition->type.sqlName());
      }
      rel::addCondition(select.groupBy ? select.having : select.where, rel::substitute(condition, grouped.values));
    }
    for (rel::SortKey& key : order) {
      key.value = rel::substitute(key.value, grouped.values);
    }
    select.order = std::move(order);
    select.limit = query_.limit;
    select.offset = query_.offset;
    return rel::makeRelation(std::move(select));
  }

  Context& context_;
  const Query& query_;
  const Scope& scope_;
  Request request_;
  std::vector<Asked> dimensions_;
  std::vector<Asked> metrics_;
  std::vector<const Node*> onValues_;  // The parts of the filter that hold for groups, as HAVING does.
};

}  // namespace

Compiled compile(Context& context) {
  Compiled compiled = QueryCompiler(context).compile();
  if (context.query.useRollups && !context.isCheck) {
    compiled.rollups = rollup::useRollups(compiled.relation, context);
  }
  return compiled;
}

Compiled compile(const Query& query, Library& library, schema::Catalog& catalog) {
  Context context(query, library, catalog);
  return compile(context);
}

}  // namespace coa::metric
