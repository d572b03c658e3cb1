#include "rewrite/graph_results.h"

#include <algorithm>

#include "rewrite/bgp.h"
#include "rewrite/expressions.h"
#include "rewrite/nodes.h"
#include "rewrite/unify.h"

namespace coa::rewrite {
namespace {

bool isBlankConstant(const sparql::Node& node, const Constants& constants) {
  const auto* constant = std::get_if<sparql::Constant>(&node);
  return constant != nullptr && constants.kind(constant->slot) == rdf::TermKind::Blank;
}

// A template's blank nodes are new for each solution, so they need its number.
ExprPtr numberSolutions(Branch& branch, Context& context) {
  const bool hasBlankNodes = std::ranges::any_of(context.query.construct, [&](const sparql::TriplePattern& triple) {
    return isBlankConstant(triple.subject, context.constants) || isBlankConstant(triple.object, context.constants);
  });
  if (!hasBlankNodes) {
    return nullptr;
  }
  ExprPtr number = context.ids.expose(branch.block, "solution", sql::rowNumber());
  branch = close(std::move(branch), context);
  return number;
}

Term templateTerm(const sparql::Node& node, const Terms& terms, const ExprPtr& number, Context& context) {
  if (const auto* variable = std::get_if<sparql::Variable>(&node)) {
    return lookUp(*variable, terms, {}, context);
  }
  const int slot = std::get<sparql::Constant>(node).slot;
  if (!isBlankConstant(node, context.constants)) {
    return certainTerm(constantForm(slot, context.constants));
  }
  const std::string label = "new" + std::to_string(context.constants.firstEqual(slot)) + "n";
  return certainTerm(textForm(rdf::TermKind::Blank, concatenate(sql::textLiteral(label), lexicalOf(number))));
}

// The term of whichever template triple the row stands for.
Term pickedBy(const ExprPtr& index, const std::vector<Term>& terms, Constants& constants) {
  Unified unified = unify(terms, constants);
  std::size_t cell = 0;
  for (Form& form : unified.forms) {
    for (ExprPtr& value : form.values) {
      Exprs arms;
      for (std::size_t i = 0; i < terms.size(); ++i) {
        if (!sql::isNull(unified.rows[i][cell])) {
          arms.insert(arms.end(),
                      {sql::equal(index, sql::integerLiteral(static_cast<std::int64_t>(i))), unified.rows[i][cell]});
        }
      }
      value = arms.empty() ? value : sql::caseOf(arms);
      ++cell;
    }
  }
  return {std::move(unified.forms), false};
}

Solutions triplesAbout(const sparql::Node& resource, Solutions resources, const TripleVariables& triple,
                       Context& context) {
  Scope scope;
  addWanted(scope, resources);
  Solutions triples =
      join(std::move(resources), translateBgp({{resource, triple[1], triple[2]}}, scope, context), context);
  for (Branch& branch : triples) {
    branch.terms = {{triple[0].id, templateTerm(resource, branch.terms, nullptr, context)},
                    {triple[1].id, branch.terms.at(triple[1].id)},
                    {triple[2].id, branch.terms.at(triple[2].id)}};
  }
  return triples;
}

}  // namespace

// Each solution is read once, and crossed with the numbers of the template's triples.
Branch construct(Branch solutions, const TripleVariables& triple, Context& context) {
  const std::vector<sparql::TriplePattern>& patterns = context.query.construct;
  if (patterns.empty()) {
    return unite({}, context);
  }
  Branch branch = close(std::move(solutions), context);
  const ExprPtr number = numberSolutions(branch, context);
  sql::Values indexes{{{context.ids.next(), "triple", TypeKind::Integer}}, {}};
  const ExprPtr index = indexes.fields[0].expr();
  std::array<std::vector<Term>, 3> positions;
  for (const sparql::TriplePattern& pattern : patterns) {
    indexes.rows.push_back({sql::integerLiteral(static_cast<std::int64_t>(indexes.rows.size()))});
    const std::array nodes = {pattern.subject, pattern.predicate, pattern.object};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      Term& term = positions.at(i).emplace_back(templateTerm(nodes.at(i), branch.terms, number, context));
      std::erase_if(term.forms, [i](const Form& form) {
        return (i == 0 && form.kind == rdf::TermKind::Literal) || (i == 1 && form.kind != rdf::TermKind::Iri);
      });
    }
  }
  if (patterns.size() > 1) {
    branch.block.from.push_back(sql::makeRelation(std::move(indexes)));
  }
  branch.terms.clear();
  for (std::size_t i = 0; i < positions.size(); ++i) {
    Term term = patterns.size() > 1 ? pickedBy(index, positions.at(i), context.constants)
                                    : combine(positions.at(i)[0].forms, context.constants);
    branch.restrict(isBound(term));
    branch.terms[triple.at(i).id] = std::move(term);
  }
  return std::move(withoutDuplicates({std::move(branch)}, context)[0]);
}

Branch describe(Branch solutions, const TripleVariables& triple, Context& context) {
  const Branch closed = close(std::move(solutions), context);
  Solutions triples;
  for (const sparql::Node& resource : context.query.describe) {
    Solutions resources(1);
    if (!givenTerm(resource, context)) {
      const auto variable = std::get<sparql::Variable>(resource);
      Term term = lookUp(variable, closed.terms, {}, context);
      resources[0].block = closed.block;
      if (!resources[0].restrict(isBound(term))) {
        continue;
      }
      term.certain = true;
      resources[0].terms = {{variable.id, std::move(term)}};
      resources = withoutDuplicates(std::move(resources), context);
    }
    std::ranges::move(triplesAbout(resource, std::move(resources), triple, context), std::back_inserter(triples));
    checkBranchCount(triples.size());
  }
  return unite(withoutDuplicates(std::move(triples), context), context);
}

}  // namespace coa::rewrite
