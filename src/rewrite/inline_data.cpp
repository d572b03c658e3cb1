#include "rewrite/inline_data.h"

#include <algorithm>

#include "base/cancellation.h"
#include "rewrite/matching.h"
#include "rewrite/unify.h"

namespace coa::rewrite {
namespace {

Term cellTerm(const std::optional<sparql::Constant>& cell, const Constants& constants) {
  return cell ? certainTerm(constantForm(cell->slot, constants)) : Term{};
}

Solutions rowsAsBranches(const sparql::Values& values, Context& context) {
  Solutions solutions(values.rows.size());
  for (std::size_t row = 0; row < values.rows.size(); ++row) {
    for (std::size_t i = 0; i < values.variables.size(); ++i) {
      if (values.rows[row][i]) {
        solutions[row].terms[values.variables[i].id] = cellTerm(values.rows[row][i], context.constants);
      }
    }
  }
  return solutions;
}

Branch rowsAsTable(const sparql::Values& values, Context& context) {
  const auto termIn = [&](std::size_t row, std::size_t column) {
    return cellTerm(values.rows[row][column], context.constants);
  };
  return tableOfTerms(values.variables, values.rows.size(), termIn, context);
}

// The slots of one variable, unless it is UNDEF somewhere.
std::optional<std::vector<int>> slotsOf(const sparql::Values& values, std::size_t position) {
  std::vector<int> slots;
  for (const auto& row : values.rows) {
    const std::optional<sparql::Constant>& cell = row[position];
    if (!cell) {
      return std::nullopt;
    }
    slots.push_back(cell->slot);
  }
  return slots;
}

bool isAlwaysBoundIn(const Solutions& solutions, int variable) {
  return std::ranges::all_of(solutions, [variable](const Branch& branch) {
    const auto found = branch.terms.find(variable);
    return found != branch.terms.end() && found->second.certain;
  });
}

ExprPtr isAmong(const Term& term, const std::vector<int>& slots, Constants& constants) {
  Exprs tests;
  for (const int slot : slots) {
    base::checkpoint();
    tests.push_back(matches(term, certainTerm(constantForm(slot, constants)), constants));
  }
  return sql::anyOf(tests);
}

}  // namespace

Branch tableOfTerms(const std::vector<sparql::Variable>& variables, std::size_t rows, const TermInCell& termIn,
                    Context& context) {
  sql::Values table{{}, std::vector<Exprs>(rows)};
  Terms terms;
  for (std::size_t column = 0; column < variables.size(); ++column) {
    std::vector<Term> cells;
    cells.reserve(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      cells.push_back(termIn(row, column));
    }
    Unified unified = unify(cells, context.constants);
    readFromFields(unified.forms, context.columnName(variables[column].id), table.fields, context);
    for (std::size_t row = 0; row < rows; ++row) {
      std::ranges::move(unified.rows[row], std::back_inserter(table.rows[row]));
    }
    if (!unified.forms.empty()) {
      terms[variables[column].id] = {std::move(unified.forms), std::ranges::all_of(cells, &Term::certain)};
    }
  }
  if (table.fields.empty()) {
    table.fields.push_back({context.ids.next(), "unnamed", TypeKind::Integer});
    std::ranges::fill(table.rows, Exprs{sql::integerLiteral(1)});
  }
  return {{.from = {sql::makeRelation(std::move(table))}}, std::move(terms)};
}

Solutions translateValues(const sparql::Values& values, Context& context) {
  Solutions solutions =
      values.rows.size() <= 1 ? rowsAsBranches(values, context) : Solutions{rowsAsTable(values, context)};
  std::erase_if(solutions, [&](Branch& branch) {
    return !branch.restrict(compatible(branch.terms, context.parameters, context));
  });
  return solutions;
}

Solutions joinValues(Solutions solutions, const sparql::Values& values, Context& context) {
  // Each list that is whole narrows the other side by itself, and may be all there is to do.
  bool isOnlyCondition = values.variables.size() == 1;
  for (std::size_t i = 0; i < values.variables.size() && values.rows.size() > 1; ++i) {
    const int variable = values.variables[i].id;
    const std::optional<std::vector<int>> slots = slotsOf(values, i);
    if (!slots || !isAlwaysBoundIn(solutions, variable)) {
      isOnlyCondition = false;
      continue;
    }
    std::erase_if(solutions, [&](Branch& branch) {
      return !branch.restrict(isAmong(branch.terms.at(variable), *slots, context.constants));
    });
    if (isOnlyCondition && context.constants.allDifferent(*slots)) {
      return solutions;
    }
  }
  return join(std::move(solutions), translateValues(values, context), context);
}

void addWanted(Scope& scope, const sparql::Values& values, Context& context) {
  for (std::size_t i = 0; i < values.variables.size(); ++i) {
    if (const std::optional<std::vector<int>> slots = slotsOf(values, i)) {
      std::map<rdf::TermKind, std::vector<int>> byKind;
      std::ranges::for_each(*slots, [&](int slot) { byKind[context.constants.kind(slot)].push_back(slot); });
      std::vector<Outline>& outlines = scope.wanted[values.variables[i].id] = {};
      for (auto& [kind, ofKind] : byKind) {
        outlines.push_back({kind, nullptr, std::move(ofKind)});
      }
    }
  }
}

}  // namespace coa::rewrite
