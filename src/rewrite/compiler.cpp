#include "rewrite/compiler.h"

#include <algorithm>
#include <set>
#include <utility>

#include "relational/optimizer.h"
#include "rewrite/expressions.h"
#include "rewrite/modifiers.h"
#include "rewrite/results.h"
#include "rewrite/values.h"
#include "rewrite/vocabulary.h"

namespace coa::rewrite {
namespace {

void checkSupported(const Request& request, const base::VersionInfo& version) {
  const sparql::Query& query = request.query;
  if (query.form == sparql::Query::Form::Construct || query.form == sparql::Query::Form::Describe) {
    throw base::notSupported(query.form == sparql::Query::Form::Construct ? "CONSTRUCT" : "DESCRIBE")
        .withHint("Use SELECT or ASK.");
  }
  if (query.dataset) {
    throw base::notSupported("FROM").withHint("A query reads the namespace's default graph.");
  }
  if (version.number == 0) {
    throw base::Error(sqlstate::kObjectNotInPrerequisiteState,
                      "namespace \"" + version.namespaceName + "\" has no published version")
        .withHint("A steward can publish one with coa.quickstart(), or with coa.induce() and coa.accept().");
  }
  const std::size_t count = query.form == sparql::Query::Form::Ask ? 1 : query.body.projection.size();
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

std::vector<base::Error> noticesOf(Context& context) {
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
  checkSupported(request, rules.version().info());
  Context context{query, request.text, rules, catalog, Constants(query.constants)};
  for (const Parameter& parameter : request.parameters) {
    Form form = constantForm(parameter.slot, context.constants);
    form.untyped = parameter.untyped;
    context.parameters[parameter.variable] = certainTerm(std::move(form));
  }
  checkTermsUsedAsValues(context);
  Branch branch = translateSelect(query.body, context);

  std::vector<std::pair<std::string, Term>> results;
  if (query.form == sparql::Query::Form::Ask) {
    results.emplace_back("boolean", booleanTerm(sql::exists(sql::makeRelation(std::exchange(branch.block, {})))));
  } else {
    const auto isVolatile = [](const sql::SortKey& key) { return key.value->traits.isVolatile; };
    if (branch.block.limit && !branch.block.order.empty() && buildsText(branch.terms, request) &&
        std::ranges::none_of(branch.block.order, isVolatile)) {
      sliceFirst(branch, context);
    }
    for (const sparql::Variable variable : query.body.projection) {
      results.emplace_back(query.variables[variable.id].name, lookUp(variable, branch.terms, {}, context));
    }
  }

  Compiled compiled;
  for (const auto& [name, term] : results) {
    const Exprs values = resultValues(term, request, compiled.variables.size(), context.constants);
    compiled.variables.push_back({name, values.size()});
    for (const ExprPtr& value : values) {
      context.ids.expose(branch.block, name, value);
    }
  }
  compiled.tree = sql::optimize(sql::makeRelation(std::move(branch.block)));
  compiled.specialization = context.constants.takeSpecialization();
  compiled.notices = noticesOf(context);
  return compiled;
}

}  // namespace coa::rewrite
