#include "rewrite/closure.h"

#include "rewrite/unify.h"

namespace coa::rewrite {
namespace {

// The same terms, read from new fields.
Terms asFields(Terms terms, std::vector<sql::Field>& fields, Context& context) {
  for (auto& [variable, term] : terms) {
    readFromFields(term.forms, "node", fields, context);
  }
  return terms;
}

}  // namespace

Branch closureOf(Branch first, Branch edge, sparql::Variable middle, sparql::Variable end, Context& context) {
  const Unified ends = unify({first.terms.at(end.id), edge.terms.at(end.id)}, context.constants);
  first.terms[end.id] = {withValues(ends.forms, ends.rows[0]), true};

  sql::WorkTable workTable;
  Terms reached = asFields(first.terms, workTable.fields, context);
  Terms joined = reached;
  joined[middle.id] = joined.extract(end.id).mapped();
  edge.block.from.insert(edge.block.from.begin(), sql::makeRelation(std::move(workTable)));
  edge.restrict(compatible(joined, edge.terms, context));
  reached[end.id] = {withValues(ends.forms, ends.rows[1]), true};

  sql::UnionAll recursion{.uniqueRows = true, .recursive = true};
  Terms terms = asFields(first.terms, recursion.fields, context);
  expose(first.terms, first.block, context);
  expose(reached, edge.block, context);
  recursion.inputs = {sql::makeRelation(std::move(first.block)), sql::makeRelation(std::move(edge.block))};
  return {{.from = {sql::makeRelation(std::move(recursion))}}, std::move(terms)};
}

}  // namespace coa::rewrite
