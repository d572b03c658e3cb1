#include "reader/meaning/signature.h"

#include <algorithm>

#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

// A row's name or key, and a reference to it, say no more than the row does.
Term asRow(const Model& model, Term term) {
  if (term.kind != TermKind::Column || term.aggregate > Aggregate::Count) {
    return term;
  }
  int table = model.columns[term.id].table;
  const Table& own = model.tables[table];
  const auto link = std::ranges::find(own.parents, std::vector{term.id}, [&](int id) { return model.links[id].from; });
  if (link != own.parents.end()) {
    term.path = followed(term.path, Path(1, upward(*link)));
    table = model.links[*link].parent;
  } else if (own.key != std::vector{term.id} && own.shown != std::vector{term.id}) {
    return term;
  }
  return {.path = term.path, .id = table, .aggregate = term.aggregate, .filter = term.filter};
}

}  // namespace

std::uint64_t signatureOf(const Model& model, Query query) {
  for (std::vector<Term>* terms : {&query.outputs, &query.groups}) {
    for (Term& term : std::exchange(*terms, {})) {
      addTerm(*terms, asRow(model, std::move(term)));
    }
  }
  std::ranges::for_each(query.order, [&](SortKey& key) { key.term = asRow(model, key.term); });
  const auto rank = [](const Term& term) { return std::tuple(!term.isAggregated(), term.kind, term.id); };
  const Path anchor = std::ranges::min(query.outputs, {}, rank).path;
  query.root = tableAt(model, query.root, anchor);
  forAllTerms(query, [&](Term& term) { term.path = between(anchor, term.path); });
  std::vector<Path> reached;
  for (const std::vector<Term>* terms : {&query.outputs, &query.groups}) {
    std::ranges::transform(*terms, std::back_inserter(reached), &Term::path);
  }
  for (const Condition& condition : query.conditions) {
    reached.push_back(condition.owner ? condition.owner->path : condition.subject.path);
  }
  std::erase_if(query.conditions, [&](const Condition& condition) {
    const auto implies = [&](const Path& path) { return path.starts_with(condition.subject.path); };
    return condition.kind == ConditionKind::Present && std::ranges::count_if(reached, implies) > 1;
  });
  for (Condition& scope : query.conditions) {
    const Conditions parts = scope.kind == ConditionKind::Scope ? scope.parts : Conditions();
    std::erase_if(scope.parts, [&](const Condition& part) {
      return part.kind == ConditionKind::Present && std::ranges::any_of(parts, [&](const Condition& test) {
               return test.kind == ConditionKind::Test && test.subject.path == part.subject.path;
             });
    });
  }
  return hashOf(query);
}

}  // namespace coa::reader
