#include "rewrite/compiler.h"

#include <algorithm>
#include <set>
#include <utility>

#include "relational/optimizer.h"
#include "rewrite/expressions.h"
#include "rewrite/graph_results.h"
#include "rewrite/modifiers.h"
#include "rewrite/results.h"
#include "rewrite/service.h"
#include "rewrite/values.h"
#include "rewrite/vocabulary.h"

namespace coa::rewrite {
namespace {

using NamedTerms = std::vector<std::pair<std::string, Term>>;

void checkColumnCount(const Request& request, std::size_t count) {
  if (request.form == ResultForm::Typed && request.types.size() != count) {
    throw base::Error(sqlstate::kDatatypeMismatch, "column definition list does not match the query")
        .withDetail("The query returns " + std::to_string(count) + " columns, and the list has " +
                    std::to_string(request.types.size()) + ".");
  }
}

// Top-N on the bare columns first, so that the results are built only for the rows that stay.
void sliceFirst(Branch& branch, Context& context) {
  std::vector<sql::SortKey> order = branch.block.order;
  for (sql::SortKey& key : order) {
    key.value = context.ids.expose(branch.block, "sort_key", key.value);
  }
  branch = close(std::move(branch), context);
  branch.block.order = std::move(order);
}

bool buildsText(const Terms& terms, const Request& request) {
  return std::ranges::any_of(terms, [&](const auto& entry) {
    return std::ranges::any_of(entry.second.forms, [&](const Form& form) {
      return form.pattern || (request.form == ResultForm::Json && form.isMoment());
    });
  });
}

// Finishes the branch as the query's form demands.
NamedTerms resultsOf(const Request& request, Branch& branch, Context& context) {
  const sparql::Query& query = request.query;
  if (query.form == sparql::Query::Form::Ask) {
    return {{"boolean", booleanTerm(sql::exists(sql::makeRelation(std::exchange(branch.block, {}))))}};
  }
  if (query.form != sparql::Query::Form::Select) {
    const TripleVariables triple{context.freshVariable(), context.freshVariable(), context.freshVariable()};
    branch = (query.form == sparql::Query::Form::Construct ? construct : describe)(std::move(branch), triple, context);
    return {{"subject", branch.terms[triple[0].id]},
            {"predicate", branch.terms[triple[1].id]},
            {"object", branch.terms[triple[2].id]}};
  }
  const auto isVolatile = [](const sql::SortKey& key) { return key.value->traits.isVolatile; };
  if (branch.block.limit && !branch.block.order.empty() && buildsText(branch.terms, request) &&
      std::ranges::none_of(branch.block.order, isVolatile)) {
    sliceFirst(branch, context);
  }
  NamedTerms results;
  for (const sparql::Variable variable : query.body.projection) {
    results.emplace_back(query.variables[variable.id].name, lookUp(variable, branch.terms, {}, context));
  }
  return results;
}

std::vector<sql::Remark> explainVariables(const sql::Lineage& lineage, const Context& context) {
  std::vector<sql::Remark> remarks;
  for (const auto& [variable, values] : *context.bindings) {
    if (context.isHidden(variable)) {
      continue;
    }
    std::set<std::string> sources;
    std::ranges::for_each(values, [&](const ExprPtr& value) { lineage.addSources(value, sources); });
    for (const std::string& source : sources.empty() ? std::set<std::string>{"no column"} : sources) {
      remarks.push_back({"variable", "?" + context.columnName(variable), source});
    }
  }
  return remarks;
}

std::vector<base::Error> noticesOf(Context& context) {
  const base::VersionInfo& version = context.rules.version().info();
  if (version.number == 0 && !context.readsSystemGraph && context.rules.storedGraphs().empty()) {
    context.notices.push_back(
        base::Error(sqlstate::kSuccessfulCompletion, "namespace \"" + version.namespaceName + "\" is empty")
            .withHint("A steward can fill it with coa.quickstart(), coa.import_mapping() or coa.load_graph()."));
  }
  std::set<std::string> mismatches;
  for (const auto& [call, mismatch] : context.mismatches) {
    if (!mismatch.empty()) {
      mismatches.insert(mismatch);
    }
  }
  for (const std::string& mismatch : mismatches) {
    context.notices.push_back(
        base::Error(sqlstate::kSuccessfulCompletion, mismatch)
            .withHint("Give a constant its datatype, as in \"2024-01-31\"^^xsd:date, or convert a "
                      "value with STR(?x) or a cast such as xsd:integer(?x)."));
  }
  return std::move(context.notices);
}

}  // namespace

Compiled compile(const Request& request, mapping::RuleIndex& rules, schema::Catalog& catalog) {
  const sparql::Query& query = request.query;
  Context context{query, request.text, rules, catalog, Constants(query.constants)};
  context.rewrites = request.rewrites;
  context.reasoning = request.reasoning;
  for (const Parameter& parameter : request.parameters) {
    Form form = constantForm(parameter.slot, context.constants);
    form.untyped = parameter.untyped;
    context.parameters[parameter.variable] = certainTerm(std::move(form));
  }
  if (request.explain) {
    context.bindings.emplace();
  }
  if (request.allowance != nullptr) {
    context.allowance = *request.allowance;
    checkAllowance(context);
  }
  checkTermsUsedAsValues(context);
  ServiceCalls services(request.endpoints, context);
  context.services = &services;
  Branch branch = translateSelect(query.body, {}, context);

  const NamedTerms results = resultsOf(request, branch, context);
  checkTermsOfTriples(context);
  checkColumnCount(request, results.size());

  Compiled compiled;
  for (const auto& [name, term] : results) {
    const Exprs values = resultValues(term, request, compiled.variables.size(), context.constants);
    compiled.variables.push_back({name, values.size()});
    for (const ExprPtr& value : values) {
      context.ids.expose(branch.block, name, value);
    }
  }
  compiled.tree = sql::makeRelation(std::move(branch.block));
  sql::raiseRefusals(compiled.tree);
  if (request.explain) {
    compiled.explanation = explainVariables(sql::Lineage(compiled.tree), context);
  }
  if (request.rewrites) {
    compiled.tree = sql::optimize(compiled.tree, context.ids);
  }
  if (request.explain) {
    std::ranges::move(sql::explainRemainingWork(compiled.tree), std::back_inserter(compiled.explanation));
  }
  compiled.specialization = context.constants.takeSpecialization();
  compiled.notices = noticesOf(context);
  return compiled;
}

}  // namespace coa::rewrite
