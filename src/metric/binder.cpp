#include "metric/binder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/cancellation.h"
#include "metric/allowlist.h"
#include "metric/functions.h"
#include "metric/homes.h"
#include "metric/row_translator.h"
#include "metric/whole_select.h"
#include "relational/traversal.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using sqltext::Node;
using sqltext::NodeKind;

Nature natureOfAggregate(const Node& call, const Exprs& arguments, const rel::Scan& scan) {
  if (call.text == "count") {
    const auto isNeverNull = [&](const ExprPtr& value) {
      return value->kind == rel::ExprKind::Literal ||
             (value->kind == rel::ExprKind::Column && scan.provides(value->id) &&
              scan.table->columns.at(value->id - scan.firstColumn).notNull);
    };
    return !call.distinct && std::ranges::all_of(arguments, isNeverNull) ? Nature::RowCount : Nature::Count;
  }
  if (call.text == "sum") {
    return arguments.at(0)->type.isInteger() ? Nature::WholeSum : Nature::Sum;
  }
  if (call.text == "min" || call.text == "max") {
    return call.text == "min" ? Nature::Minimum : Nature::Maximum;
  }
  return call.text == "avg" ? Nature::Average : Nature::Other;
}

void readAggregate(const Node& node, const Term& term, RowTranslator& rows, Measure& measure) {
  const auto valuesOf = [&](const std::vector<Node>& nodes) {
    Exprs values;
    for (const Node& argument : nodes) {
      values.push_back(rows.single({&argument, term.scope, term.depth}));
    }
    return values;
  };
  if (node.kind == NodeKind::Filtered) {
    readAggregate(node.arguments[0], term, rows, measure);
    measure.aggregate =
        rel::filtered(measure.aggregate, rows.filter({{&node.arguments[1], term.scope, term.depth}}, false));
    measure.nature = std::max(measure.nature, Nature::Count);
    return;
  }
  if (node.kind == NodeKind::WithinGroup) {
    const Node& call = node.arguments[0];
    measure.aggregate = callOrderedAggregate(call.text, valuesOf(call.arguments), valuesOf({node.arguments[1]})[0]);
    return;
  }
  if (!isAggregate(node.text)) {
    throw base::notSupported("aggregate " + node.text + " in a metric");
  }
  const bool wholeRows = !term.scope->counted(node).empty() || (node.star && node.text == "count");
  if (node.arguments.empty() && !wholeRows) {
    throw base::Error(sqlstate::kUndefinedFunction, "aggregate " + node.text + " needs an argument");
  }
  const Exprs arguments = wholeRows ? Exprs() : valuesOf(node.arguments);
  measure.aggregate = callAggregate(node.text, arguments, node.distinct);
  measure.nature = natureOfAggregate(node, arguments, *measure.source->root().relation->as<rel::Scan>());
}

bool isSameMeasure(const Measure& left, const Measure& right) {
  return left.source == right.source && rel::same(left.aggregate, right.aggregate) &&
         std::ranges::equal(left.conditions, right.conditions, rel::same) && left.windows == right.windows &&
         (left.time && right.time ? rel::same(left.time, right.time) : left.time == right.time) &&
         std::ranges::none_of(std::array{&left, &right}, [](const Measure* measure) {
           return measure->totalWithin || measure->snapshot || measure->conversion;
         });
}

}  // namespace

bool namesMetricTime(const Request& request) {
  const auto namesIt = [](const Term& term) { return mentionsMetricTime(*term.node); };
  return std::ranges::any_of(request.keys, namesIt) || std::ranges::any_of(request.filters, namesIt);
}

Binder::Binder(Context& context, const Request& request) : Translator(context), request_(request) {
  around_.needsTime = namesMetricTime(request);
}

ExprPtr Binder::bind(const Term& formula) {
  around_.scope = formula.scope;
  around_.texts = {formula.node};
  return value(*formula.node);
}

ExprPtr Binder::bind(const Metric& metric) {
  const Definition& definition = metric.definition;
  const Context::Expansion expansion(context_, metric);
  Surroundings inner = around_;
  inner.scope = &context_.scope(tablesNamedBy(definition));
  inner.name = definition.name;
  inner.texts = {&metric.expression};
  inner.time = metric.timeColumn ? &*metric.timeColumn : nullptr;
  if (metric.timeColumn) {
    inner.texts.push_back(&*metric.timeColumn);
    inner.times.push_back(context_.term(*metric.timeColumn, *inner.scope));
    inner.needsTime |= context_.isCheck;
  }
  if (metric.filter) {
    inner.texts.push_back(&*metric.filter);
    inner.filters.push_back(context_.term(*metric.filter, *inner.scope));
  }
  std::swap(around_, inner);
  const ExprPtr formula = metric.isSelect ? select(metric) : value(metric.expression);
  around_ = std::move(inner);
  return formula;
}

ExprPtr Binder::within(Surroundings inner, const Node& formula) {
  std::swap(around_, inner);
  ++calls_;
  ExprPtr result = value(formula);
  --calls_;
  around_ = std::move(inner);
  return result;
}

Measures Binder::measuresOf(const Exprs& formulas) const {
  rel::ColumnSet used = rel::columnsOf(rel::row(formulas));
  for (const Measure& measure : measures_) {
    if (measure.conversion && !request_.keys.empty() && used.contains(measure.id)) {
      used.insert(measure.conversion->firstEvents);
    }
  }
  Measures found;
  for (const Measure& measure : measures_) {
    if (used.contains(measure.id)) {
      found.push_back(&measure);
    }
  }
  if (found.empty()) {
    if (measures_.empty()) {
      throw base::Error(sqlstate::kGroupingError, "the metric aggregates nothing")
          .withHint("Give an aggregate such as sum(table.column), or a formula over other metrics.");
    }
    found.push_back(&measures_.front());  // It was folded away, but its rows still make the groups.
  }
  return found;
}

ExprPtr Binder::name(const Node& node) {
  if (node.name.size() > 1 || node.star) {
    throw base::Error(sqlstate::kGroupingError, "column " + sqltext::spell(node) + " must be inside an aggregate")
        .withHint("A metric is one number for many rows, such as sum(" + sqltext::spell(node) + ").");
  }
  return bind(context_.library.named(node.name[0]));
}

std::vector<Term> Binder::termsFrom(const Node& call, std::size_t first) const {
  std::vector<Term> terms;
  for (std::size_t i = first; i < call.arguments.size(); ++i) {
    terms.push_back(context_.term(call.arguments[i], *around_.scope));
  }
  return terms;
}

ExprPtr Binder::special(const Node& node) {
  if (ExprPtr known = resultColumn && calls_ == 0 && !context_.isInDefinition() ? resultColumn(node) : nullptr) {
    return known;
  }
  if (!isMetricFunction(node)) {
    return nullptr;
  }
  checkMetricFunction(node);
  if (node.text == "total" || node.text == "share") {
    return total(node);
  }
  if (node.text.starts_with("conversion")) {
    return conversion(node);
  }
  Surroundings inner = around_;
  if (node.text == "filtered" || node.text == "timed" || node.text == "at_last" || node.text == "at_first") {
    surround(inner, node);
  } else if (node.text == "fill_periods") {
    asksToFill_ = true;
  } else {
    return windowed(node);
  }
  return within(std::move(inner), node.arguments[0]);
}

// With the condition, time or snapshot that a call gives its first argument.
void Binder::surround(Surroundings& inner, const Node& call) const {
  const std::vector<Term> terms = termsFrom(call, 1);
  if (call.text.starts_with("at_")) {
    inner.snapshot = {call.text == "at_last", terms};
  } else {
    (call.text == "timed" ? inner.times : inner.filters).push_back(terms[0]);
  }
  if (!terms.empty()) {
    inner.texts.insert(inner.texts.begin() + 1, terms[0].node);
    inner.time = call.text == "filtered" ? inner.time : terms[0].node;
  }
}

ExprPtr Binder::windowed(const Node& call) {
  Surroundings inner = around_;
  const Window window = inner.windows.emplace_back(windowOf(call));
  inner.needsTime = true;
  ExprPtr formula = within(std::move(inner), call.arguments[0]);
  if (window.pick == Window::Pick::Average) {
    onlyMeasure(formula, call.text + " with 'average'");
  }
  return formula;
}

ExprPtr Binder::total(const Node& call) {
  Surroundings inner = around_;
  inner.totalWithin = termsFrom(call, 1);
  const ExprPtr whole = within(std::move(inner), call.arguments[0]);
  return call.text == "total" ? whole : applyOperator("/", value(call.arguments[0]), whole);
}

const Measure& Binder::onlyMeasure(const ExprPtr& formula, const std::string& function) const {
  const ExprPtr& bare = formula->kind == rel::ExprKind::Coalesce ? formula->arguments[0] : formula;
  const auto found = std::ranges::find(measures_, bare->id, &Measure::id);
  if (bare->kind != rel::ExprKind::Column || found == measures_.end() || rel::columnsOf(formula).size() > 1) {
    throw base::Error(sqlstate::kWrongObjectType, function + " needs a single aggregate, not a formula");
  }
  return *found;
}

ExprPtr Binder::aggregate(const Node& node) {
  const ModelTable& home = homeOf(node, around_.texts, around_.time, *around_.scope);
  context_.noteTable(home.name);
  std::shared_ptr<Source>& source = sources_[&home];
  if (!source) {
    source = std::make_shared<Source>(context_, home);
  }
  Measure measure{.source = source};
  RowTranslator rows(context_, *source, [&] { return timeOf(*source, around_.name); });
  readAggregate(node, context_.term(node, *around_.scope), rows, measure);
  return add(std::move(measure));
}

ExprPtr Binder::select(const Metric& metric) {
  std::shared_ptr<Source>& source = sources_[&metric];
  if (!source) {
    source = std::make_shared<Source>(context_, tableOfSelect(context_, metric.definition));
  }
  const rel::Scan& scan = *source->root().relation->as<rel::Scan>();
  const ExprPtr column = scan.columnAt(valueColumnOf(*scan.table));
  return add({.source = source, .aggregate = onlyValueOf(column), .ofSelect = column});
}

// Completes a measure with all that surrounds it.
ExprPtr Binder::add(Measure measure) {
  Source& source = *measure.source;
  RowTranslator rows(context_, source, [&] { return timeOf(source, around_.name); });
  measure.name = around_.name;
  measure.windows = around_.windows;
  for (const Term& filter : around_.filters) {
    ExprPtr& condition = filters_[{&source, filter.node}];
    if (!condition || mentionsMetricTime(*filter.node)) {
      condition = rows.filter({filter}, false);
    }
    rel::addCondition(measure.conditions, condition);
    measure.nature = std::max(measure.nature, Nature::Count);
  }
  if (around_.needsTime) {
    measure.time = timeOf(source, around_.name);
  }
  if (around_.totalWithin) {
    Exprs& kept = measure.totalWithin.emplace();
    std::ranges::transform(*around_.totalWithin, std::back_inserter(kept),
                           [&](const Term& term) { return rows.dimension(term); });
  }
  if (around_.snapshot) {
    Exprs values;
    std::ranges::transform(around_.snapshot->terms, std::back_inserter(values),
                           [&](const Term& term) { return rows.single(term); });
    measure.snapshot = {around_.snapshot->isLast, values.empty() ? timeOf(source, around_.name) : values[0],
                        Exprs(values.begin() + (values.empty() ? 0 : 1), values.end())};
  }
  return remember(std::move(measure));
}

ExprPtr Binder::remember(Measure measure) {
  base::checkpoint();
  auto found = std::ranges::find_if(measures_, [&](const Measure& known) { return isSameMeasure(known, measure); });
  if (found == measures_.end()) {
    measure.id = context_.ids.next();
    found = measures_.insert(found, std::move(measure));
  }
  return rel::column(found->id, found->aggregate->type);
}

// The innermost time column that the rows lead to, unless an outer definition names one of their own table.
ExprPtr Binder::timeOf(Source& source, const std::string& metric) {
  const ModelTable* home = source.root().table;
  const Term* chosen = nullptr;
  Reach nearest = Reach::None;
  for (const Term& term : around_.times) {
    const Reach reach = home != nullptr ? reachOf(*home, *term.node, *term.scope) : Reach::Parents;
    if (nearest != Reach::Own && (reach <= Reach::Parents || reach <= nearest)) {
      chosen = &term;
      nearest = reach;
    }
  }
  if (chosen == nullptr && around_.snapshot && !around_.snapshot->terms.empty()) {
    chosen = around_.snapshot->terms.data();
  }
  if (chosen == nullptr) {
    return assumedTimeOf(source, metric);
  }
  ExprPtr time = RowTranslator(context_, source, nullptr).dimension(*chosen);
  if (!isTime(time->type)) {
    throw base::Error(sqlstate::kDatatypeMismatch,
                      "the time column of metric \"" + metric + "\" is of type " + time->type.sqlName())
        .withHint("It must be a date or a timestamp. It can be an expression, such as column::date.");
  }
  return time;
}

// With no time column: the one that the query gives a grain, or else the only one that the table has.
ExprPtr Binder::assumedTimeOf(Source& source, const std::string& metric) {
  for (const Term& key : request_.keys) {
    if (key.node->kind == NodeKind::Grain && !mentionsMetricTime(*key.node)) {
      RowTranslator rows(context_, source, nullptr);
      rows.dimension(key);  // Refuses what is not a time.
      return rows.dimension({key.node->arguments.data(), key.scope, key.depth});
    }
  }
  const Source::Join& root = source.root();
  std::vector<std::string> times;
  for (const schema::Column& column : root.relation->as<rel::Scan>()->table->columns) {
    if (isTime(column.type) && (root.table == nullptr || root.table->columns.contains(column.name))) {
      times.push_back(column.name);
    }
  }
  if (times.size() != 1) {
    throw base::Error(sqlstate::kObjectNotInPrerequisiteState, "metric \"" + metric + "\" has no time column")
        .withHint("Give coa.create_metric the argument time_column.");
  }
  return source.column(root, times[0]);
}

}  // namespace coa::metric
