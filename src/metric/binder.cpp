#include "metric/binder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/cancellation.h"
#include "metric/allowlist.h"
#include "metric/homes.h"
#include "metric/row_translator.h"
#include "metric/whole_select.h"
#include "relational/traversal.h"
#include "schema/quoting.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using sqltext::Node;
using sqltext::NodeKind;

struct MetricFunction {
  std::string_view name;
  std::size_t least;
  std::size_t most;
  std::string_view arguments;
};

constexpr std::array<MetricFunction, 14> kMetricFunctions = {{
    {"filtered", 2, 2, "metric, condition"},
    {"timed", 2, 2, "metric, time column"},
    {"fill_periods", 1, 1, "metric"},
    {"cumulative", 1, 2, "metric"},
    {"rolling", 2, 3, "metric, '7 days'"},
    {"period_to_date", 2, 3, "metric, 'month'"},
    {"previous", 1, 2, "metric, '1 year'"},
    {"at_start", 2, 2, "metric, 'month'"},
    {"total", 1, SIZE_MAX, "metric"},
    {"share", 1, SIZE_MAX, "metric"},
    {"at_last", 1, SIZE_MAX, "aggregate, time column, columns"},
    {"at_first", 1, SIZE_MAX, "aggregate, time column, columns"},
    {"conversions", 3, 4, "first metric, later metric, column, '7 days'"},
    {"conversion_rate", 3, 4, "first metric, later metric, column, '7 days'"},
}};

// A string, with or without "interval" before it, or a bare word.
const std::string& wordAt(const Node& call, std::size_t position) {
  const Node& given = call.arguments[position];
  const Node& word = given.kind == NodeKind::Cast ? given.arguments[0] : given;
  if (word.kind != NodeKind::String && (word.kind != NodeKind::Name || word.name.size() != 1)) {
    throw base::Error(sqlstate::kInvalidParameterValue,
                      "argument " + std::to_string(position + 1) + " of " + call.text + " must be a string")
        .withHint("Write a length of time like '7 days', and a grain like 'month'.");
  }
  return word.kind == NodeKind::String ? word.text : word.name[0];
}

Span spanAt(const Node& call, std::size_t position, bool mayBeNegative) {
  const std::string& word = wordAt(call, position);
  const std::optional<Grain> grain = findGrain(word);
  const Span span = grain ? lengthOf(*grain) : spanFrom(word);
  if (mayBeNegative ? span == Span() : !span.isPositive()) {
    throw base::Error(sqlstate::kInvalidParameterValue, call.text + " cannot take the length of time \"" + word + "\"");
  }
  return span;
}

Window::Pick pickAt(const Node& call, std::size_t position) {
  const std::string word = position < call.arguments.size() ? lowerCase(wordAt(call, position)) : "last";
  if (word != "last" && word != "first" && word != "earliest" && word != "average") {
    throw base::Error(sqlstate::kInvalidParameterValue, call.text + " cannot take \"" + word + "\"")
        .withHint("The value of a period is that of its 'last', 'first' or 'earliest' day, or their 'average'.");
  }
  if (word == "earliest") {
    return Window::Pick::Earliest;
  }
  return word == "last" ? Window::Pick::Last : (word == "first" ? Window::Pick::First : Window::Pick::Average);
}

Window windowOf(const Node& call) {
  using enum Window::Kind;
  if (call.text == "previous") {
    return {.kind = Previous, .span = call.arguments.size() > 1 ? spanAt(call, 1, true) : Span()};
  }
  if (call.text == "cumulative") {
    return {.kind = Cumulative, .pick = pickAt(call, 1)};
  }
  if (call.text == "rolling") {
    return {.kind = Rolling, .span = spanAt(call, 1, false), .pick = pickAt(call, 2)};
  }
  return {.kind = call.text == "at_start" ? AtStart : ToDate,
          .grain = grainNamed(wordAt(call, 1)),
          .pick = pickAt(call, 2)};
}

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

void addLinks(const Node& link, std::vector<std::pair<const Node*, const Node*>>& sides) {
  if (link.kind == NodeKind::And || link.kind == NodeKind::Row) {
    std::ranges::for_each(link.arguments, [&](const Node& part) { addLinks(part, sides); });
  } else if (link.kind == NodeKind::Operator && link.text == "=") {
    sides.emplace_back(link.arguments.data(), &link.arguments[1]);
  } else if (link.kind == NodeKind::Name) {
    sides.emplace_back(&link, &link);
  } else {
    throw base::Error(sqlstate::kInvalidParameterValue, "the events of a conversion must be linked by equal columns")
        .withHint("Write visits.user_id = orders.user_id, or user_id if both tables have it. AND joins several.");
  }
}

}  // namespace

bool isMetricFunction(const Node& node) {
  return node.kind == NodeKind::Call && std::ranges::count(kMetricFunctions, node.text, &MetricFunction::name) > 0;
}

void checkArguments(const Node& call, std::size_t least, std::size_t most, const std::string& usage) {
  if (call.arguments.size() < least || call.arguments.size() > most || call.distinct) {
    throw base::Error(sqlstate::kUndefinedFunction, "wrong arguments for " + call.text)
        .withHint("Write " + usage + ".");
  }
}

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
  std::vector<schema::TableName> pinned = definition.tables;
  pinned.insert(pinned.end(), definition.joined.begin(), definition.joined.end());
  Surroundings inner = around_;
  inner.scope = &context_.scope(pinned);
  inner.name = definition.name;
  inner.texts = {&metric.expression};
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
  const MetricFunction& function = *std::ranges::find(kMetricFunctions, node.text, &MetricFunction::name);
  checkArguments(node, function.least, function.most, node.text + "(" + std::string(function.arguments) + ")");
  if (node.text == "total" || node.text == "share") {
    return total(node);
  }
  if (node.text.starts_with("conversion")) {
    return conversion(node);
  }
  Surroundings inner = around_;
  if (node.text == "filtered" || node.text == "timed") {
    (node.text == "timed" ? inner.times : inner.filters).push_back(termsFrom(node, 1)[0]);
    inner.texts.insert(inner.texts.begin() + 1, &node.arguments[1]);
  } else if (node.text == "at_last" || node.text == "at_first") {
    inner.snapshot = {node.text == "at_last", termsFrom(node, 1)};
    if (node.arguments.size() > 1) {
      inner.texts.insert(inner.texts.begin() + 1, &node.arguments[1]);
    }
  } else if (node.text == "fill_periods") {
    asksToFill_ = true;
  } else {
    return windowed(node);
  }
  return within(std::move(inner), node.arguments[0]);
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
  if (bare->kind != rel::ExprKind::Column || found == measures_.end()) {
    throw base::Error(sqlstate::kWrongObjectType, function + " needs a single aggregate, not a formula");
  }
  return *found;
}

ExprPtr Binder::conversion(const Node& call) {
  Surroundings inner = around_;
  inner.needsTime = true;
  const ExprPtr base = within(std::move(inner), call.arguments[0]);
  Measure measure = onlyMeasure(base, call.text);

  // Nothing around the call holds for the later events, and they may be rows of the same table.
  Binder apart(context_, request_);
  apart.around_.needsTime = true;
  const Measure& later = apart.onlyMeasure(apart.bind(termsFrom(call, 1)[0]), call.text);
  if (measure.snapshot || measure.conversion || later.snapshot || later.conversion || later.totalWithin ||
      !later.windows.empty() || measure.ofSelect || later.ofSelect || measure.source->readsChildren(measure.time) ||
      later.source->readsChildren(later.time)) {
    throw base::Error(sqlstate::kWrongObjectType,
                      call.text + " needs two plain aggregates, each with a time of its own");
  }
  Conversion converted{later.source, later.time, later.conditions};
  std::vector<std::pair<const Node*, const Node*>> sides;
  addLinks(call.arguments[2], sides);
  const Scope& scope = *around_.scope;
  for (auto [first, second] : sides) {
    const auto reach = [&](const Node* ofFirst, const Node* ofLater) {
      return std::max(reachOf(*measure.source->root().table, *ofFirst, scope),
                      reachOf(*later.source->root().table, *ofLater, scope));
    };
    if (reach(second, first) < reach(first, second)) {
      std::swap(first, second);
    }
    converted.links.push_back(
        applyOperator("=", RowTranslator(context_, *measure.source, nullptr).single(context_.term(*first, scope)),
                      RowTranslator(context_, *later.source, nullptr).single(context_.term(*second, scope))));
  }
  if (call.arguments.size() > 3) {
    converted.within = spanAt(call, 3, false);
  }
  converted.firstEvents = measure.id;
  measure.aggregate = later.aggregate;
  measure.nature = std::max(later.nature, Nature::Count);
  measure.conversion = std::move(converted);
  const ExprPtr conversions = remember(std::move(measure));
  return call.text == "conversions" ? conversions : applyOperator("/", conversions, base);
}

ExprPtr Binder::aggregate(const Node& node) {
  const ModelTable& home = homeOf(node, around_.texts, *around_.scope);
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
