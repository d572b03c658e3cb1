#include "metric/row_translator.h"

#include <algorithm>
#include <utility>

#include "metric/allowlist.h"
#include "metric/planner.h"
#include "schema/quoting.h"
#include "sqltext/tokens.h"
#include "text/names.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using sqltext::Node;
using sqltext::NodeKind;

}  // namespace

ExprPtr RowTranslator::dimension(const Term& term) {
  const Context::Rewind rewind(context_, term);
  scope_ = term.scope;
  access_ = {};
  return value(*term.node);
}

ExprPtr RowTranslator::single(const Term& term) {
  ExprPtr result = dimension(term);
  if (source_.readsChildren(result)) {
    throw base::Error(sqlstate::kGroupingError,
                      "an expression has several values for one row of " + schema::quoteTable(base_->table->name))
        .withHint("Read child rows with has(condition) or per(aggregate, table).");
  }
  return result;
}

ExprPtr RowTranslator::filter(const std::vector<Term>& terms, bool seesJoinedChildren) {
  access_ = {source_.newProbe(), seesJoinedChildren};
  Exprs conditions;
  for (const Term& term : terms) {
    const Context::Rewind rewind(context_, term);
    scope_ = term.scope;
    conditions.push_back(condition(*term.node));
  }
  return source_.quantify(rel::allOf(conditions), access_.probe);
}

ExprPtr RowTranslator::name(const Node& node) {
  if (isMetricTime(node) && time_) {
    return time_();
  }
  if (base_->table == nullptr) {
    return columnOfSelect(node);
  }
  const Reached reached = scope_->column(*base_->table, node);
  context_.noteTable(reached.table->name);
  return columnOf(source_.follow(*base_, reached.path, access_), reached.column);
}

ExprPtr RowTranslator::columnOf(const Source::Join& join, const std::string& column) {
  const auto computed = join.table->computed.find(column);
  if (computed == join.table->computed.end()) {
    return source_.column(join, column);
  }
  const Context::Expansion expansion(context_, computed->second);
  RowTranslator inner(context_, source_, nullptr);
  inner.base_ = &join;
  inner.scope_ = &context_.scope();
  inner.access_ = access_;
  return source_.ifPresent(join, inner.value(context_.library.expressionOf(computed->second)));
}

ExprPtr RowTranslator::columnOfSelect(const Node& node) const {
  const schema::Table& table = *base_->relation->as<rel::Scan>()->table;
  std::vector<std::string> known;
  for (const schema::Column& column : table.columns) {
    if (column.name == node.name.back() || sqltext::folded(column.name) == node.name.back()) {
      return source_.column(*base_, column.name);
    }
    known.push_back(schema::quoteIdentifier(column.name));
  }
  throw base::Error(sqlstate::kUndefinedColumn,
                    "metric \"" + table.name.name + "\" has no column " + sqltext::spell(node))
      .withDetail("It is a whole SELECT, so it can be grouped and filtered only by what it returns: " +
                  text::joinWords(known, ", ") + ".")
      .withHint("Define it as an aggregate over table.column to ask it by any dimension.");
}

ExprPtr RowTranslator::aggregate(const Node& /*node*/) {
  throw base::Error(sqlstate::kGroupingError,
                    "an aggregate cannot stand in a dimension, in a metric's filter or inside another aggregate")
      .withHint("per(aggregate, table) gives its value for each row of a table.");
}

ExprPtr RowTranslator::special(const Node& node) {
  if (node.kind != NodeKind::Call) {
    return nullptr;
  }
  if (node.text == "has") {
    checkArguments(node, 1, 1, "has(condition)");
    const Source::Access outer = std::exchange(access_, {source_.newProbe(), false});
    const ExprPtr holds = source_.quantify(condition(node.arguments[0]), access_.probe);
    access_ = outer;
    return rel::coalesce({holds, rel::boolean(false)});
  }
  if (isMetricFunction(node)) {
    return aggregate(node);
  }
  return node.text == "per" ? per(node) : nullptr;
}

// A table stands for the columns of its key.
std::vector<Term> RowTranslator::keysOf(const Node& name) {
  if (name.kind != NodeKind::Name || base_->table == nullptr || scope_->model().tablesNamed(name.name.back()).empty()) {
    return {context_.term(name, *scope_)};
  }
  const ModelTable& table = *scope_->table(*base_->table, name.name).table;
  if (table.keys.empty()) {
    throw base::Error(sqlstate::kInvalidObjectDefinition, "table " + schema::quoteTable(table.name) + " has no key")
        .withHint("Name its columns, as in per(metric, table.column), or call coa.set_key.");
  }
  std::vector<Term> keys;
  for (const std::string& column : table.keys[0]) {
    Node key{.kind = NodeKind::Name, .name = name.name};
    key.name.push_back(column);
    keys.push_back(context_.term(context_.keep(std::move(key)), *scope_));
  }
  return keys;
}

ExprPtr RowTranslator::per(const Node& call) {
  checkArguments(call, 2, SIZE_MAX, "per(metric, table)");
  Request request;
  for (std::size_t i = 1; i < call.arguments.size(); ++i) {
    std::ranges::copy(keysOf(call.arguments[i]), std::back_inserter(request.keys));
  }
  for (const Term& key : request.keys) {
    request.names.push_back(key.node->name.empty() ? "key" : key.node->name.back());
  }
  Binder binder(context_, request);
  const ExprPtr formula = binder.bind(context_.term(call.arguments[0], *scope_));
  Grouped grouped = Planner(context_, request).plan(binder.measuresOf({formula}), false);
  Exprs on;
  for (std::size_t i = 0; i < request.keys.size(); ++i) {
    const ExprPtr key = context_.ids.expose(grouped.select, request.names[i], grouped.keys[i]);
    on.push_back(applyOperator("=", key, value(*request.keys[i].node)));
  }
  const ExprPtr found = rel::isNotNull(grouped.select.outputs[0].expr());
  const ExprPtr result = context_.ids.expose(grouped.select, "value", rel::substitute(formula, grouped.values));
  source_.attach(rel::makeRelation(std::move(grouped.select)), std::move(on));
  rel::Substitution ofNoRows;
  for (const Measure* measure : binder.measuresOf({formula})) {
    ofNoRows[measure->id] = orZero(*measure, rel::null(measure->aggregate->type));
  }
  const ExprPtr otherwise = rel::substitute(formula, ofNoRows);
  return rel::isNull(otherwise) ? result : rel::caseOf({found, result, otherwise});
}

}  // namespace coa::metric
