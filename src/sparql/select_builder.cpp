#include "sparql/select_builder.h"

#include <map>
#include <set>

namespace coa::sparql {
namespace {

// Aggregates are hidden variables by now, so this meets only what stands outside them.
template <class Visit>
void forEachVariable(Expression& expression, const Visit& visit) {
  if (auto* variable = std::get_if<Variable>(&expression.node)) {
    visit(*variable);
  } else if (auto* call = std::get_if<Call>(&expression.node)) {
    for (Expression& argument : call->arguments) {
      forEachVariable(argument, visit);
    }
  }
}

class SelectBuilder {
 public:
  SelectBuilder(Clauses& clauses, Scope& scope, TermReader& terms, const Source& source)
      : clauses_(clauses),
        scope_(scope),
        terms_(terms),
        source_(source),
        rows_(clauses.where),
        grouped_(!clauses.keys.empty() || !clauses.aggregates.empty()) {}

  Measured<Select> build() {
    if (grouped_ || !clauses_.having.empty()) {
      collectAliases();
    }
    if (grouped_) {
      group();
    }
    std::vector<MeasuredExpression> lateConditions = applyHaving();
    joinValues();
    Select& select = clauses_.select;
    select.projection = clauses_.items.empty() ? scope_.variables(clauses_.whereScope) : project();
    if (!lateConditions.empty()) {
      closeFilters();
      for (MeasuredExpression& condition : lateConditions) {
        rows_.filter(std::move(condition));
      }
    }
    MeasuredPattern input = rows_.finish();
    select.input = std::move(input.tree);
    resetScope(select.projection);
    return {std::move(select), std::max(input.height, clauses_.expressionHeight)};
  }

 private:
  bool inScope(Variable variable) const { return scope_.has(variable, clauses_.whereScope); }

  void resetScope(const std::vector<Variable>& variables) {
    scope_.forget(clauses_.whereScope);
    for (const Variable variable : variables) {
      scope_.add(variable);
    }
  }

  // What is added next goes above the filters so far, not below them.
  void closeFilters() {
    GroupBuilder below = std::exchange(rows_, {});
    rows_.join(std::move(below));
  }

  void collectAliases() {
    for (const NamedItem& item : clauses_.items) {
      if (item.expression) {
        aliases_.insert(item.variable);
      }
    }
  }

  void bind(NamedItem& item, MeasuredExpression& expression) {
    if (inScope(item.variable)) {
      throw source_.syntaxError(item.variableOffset, "variable " + terms_.describe(item.variable) + " is already bound")
          .withHint("Give the expression a new name after AS.");
    }
    closeFiltersOnce();
    rows_.extend(item.variable, std::move(expression));
    scope_.add(item.variable);
  }

  void closeFiltersOnce() {
    if (std::exchange(filtersOpen_, false)) {
      closeFilters();
    }
  }

  void group() {
    if (clauses_.starOffset) {
      throw source_.error(sqlstate::kGroupingError, *clauses_.starOffset, "SELECT * cannot be used with grouping")
          .withHint("List the variables of GROUP BY and the aggregates that you want.");
    }
    Group group;
    std::vector<Variable> visibleKeys;
    for (NamedItem& key : clauses_.keys) {
      if (key.expression) {
        bind(key, *key.expression);
      }
      if (perGroup_.insert(key.variable).second) {
        group.keys.push_back(key.variable);
        if (!terms_.isHidden(key.variable)) {
          visibleKeys.push_back(key.variable);
        }
      }
    }
    sampleUngroupedVariables();
    for (const Aggregate& aggregate : clauses_.aggregates) {
      perGroup_.insert(aggregate.result);
    }
    MeasuredPattern input = rows_.finish();
    group.input = std::move(input.tree);
    group.aggregates = std::move(clauses_.aggregates);
    rows_.join(makePattern(std::move(group), std::max(input.height, clauses_.expressionHeight)));
    resetScope(visibleKeys);
  }

  // In HAVING and ORDER BY the specification reads an ungrouped ?x as SAMPLE(?x).
  void sampleUngroupedVariables() {
    std::map<Variable, Variable> samples;
    const auto sample = [&](Variable& variable) {
      if (!inScope(variable) || perGroup_.contains(variable) || aliases_.contains(variable)) {
        return;
      }
      const auto [entry, added] = samples.try_emplace(variable);
      if (added) {
        entry->second = terms_.hiddenVariable();
        Aggregate& call = clauses_.aggregates.emplace_back();
        call.kind = Aggregate::Kind::Sample;
        call.result = entry->second;
        call.argument.emplace().node = variable;
      }
      variable = entry->second;
    };
    for (MeasuredExpression& condition : clauses_.having) {
      forEachVariable(condition.tree, sample);
    }
    for (OrderKey& key : clauses_.select.order) {
      forEachVariable(key.expression, sample);
    }
  }

  // Returns the conditions that name an alias of SELECT. The specification leaves the alias unbound there, which
  // empties the result in silence, so those are applied once it is bound.
  std::vector<MeasuredExpression> applyHaving() {
    std::vector<MeasuredExpression> late;
    for (MeasuredExpression& condition : clauses_.having) {
      bool namesAlias = false;
      forEachVariable(condition.tree, [&](Variable variable) { namesAlias |= aliases_.contains(variable); });
      if (namesAlias) {
        late.push_back(std::move(condition));
      } else {
        rows_.filter(std::move(condition));
        filtersOpen_ = true;
      }
    }
    return late;
  }

  void joinValues() {
    if (clauses_.values) {
      for (const Variable variable : clauses_.values->variables) {
        scope_.add(variable);
      }
      closeFiltersOnce();
      rows_.join(makePattern(std::move(*clauses_.values), 0));
    }
  }

  std::vector<Variable> project() {
    for (NamedItem& item : clauses_.items) {
      if (item.expression) {
        forEachVariable(item.expression->tree, [&](Variable variable) { checkGrouped(variable, item.offset); });
        bind(item, *item.expression);
      } else {
        checkGrouped(item.variable, item.offset);
        scope_.add(item.variable);
      }
    }
    const Scope::Mark projected = scope_.mark();
    for (const NamedItem& item : clauses_.items) {
      scope_.add(item.variable);
    }
    return scope_.variables(projected);
  }

  void checkGrouped(Variable variable, std::size_t offset) const {
    if (grouped_ && !inScope(variable) && !perGroup_.contains(variable)) {
      const std::string name = terms_.describe(variable);
      throw source_.error(sqlstate::kGroupingError, offset, "variable " + name + " is neither grouped nor aggregated")
          .withHint("Add " + name + " to GROUP BY, or use an aggregate such as SAMPLE(" + name +
                    "). To group by an expression, name it there: GROUP BY (YEAR(?date) AS ?year).");
    }
  }

  Clauses& clauses_;
  Scope& scope_;
  TermReader& terms_;
  const Source& source_;
  GroupBuilder& rows_;
  bool grouped_;
  bool filtersOpen_ = true;
  std::set<Variable> aliases_;
  std::set<Variable> perGroup_;  // Keys and the results of aggregates.
};

}  // namespace

Measured<Select> buildSelect(Clauses& clauses, Scope& scope, TermReader& terms, const Source& source) {
  return SelectBuilder(clauses, scope, terms, source).build();
}

}  // namespace coa::sparql
