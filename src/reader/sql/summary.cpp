#include "reader/sql/summary.h"

#include <algorithm>

namespace coa::reader {
namespace {

using relational::ExprPtr;
using relational::Exprs;
using schema::TypeKind;

// Whether joining the keys may bring one row twice into one group. A junction links two rows only once.
bool mayRepeatRows(const Model& model, const Query& query, const Path& fact) {
  return std::ranges::any_of(query.groups, [&](const Term& key) {
    const Path way = between(fact, key.path);
    const bool isPairing = key.isRow() && way.size() == 2 && goesDown(way[0]) && !isToMany(model, way[1]) &&
                           model.tables[linkOf(model, way[0]).child].isJunction &&
                           model.tables[linkOf(model, way[0]).child].key.size() != 1;
    return isToMany(model, way) && !isPairing;
  });
}

// The aggregates of the rows at one path.
Summary summariseFact(Statement& statement, const Query& query, const std::vector<Term>& keys,
                      const std::vector<Term>& aggregates) {
  const Path fact = aggregates.empty() ? keys.at(0).path : aggregates[0].path;
  Block block(statement, query.root);
  block.reach(fact);
  Exprs keyValues;
  std::ranges::transform(keys, std::back_inserter(keyValues), [&](const Term& key) { return block.valueOf(key); });
  const bool repeats = mayRepeatRows(statement.model, query, fact);
  const bool thins = repeats && std::ranges::any_of(aggregates, [](const Term& term) {
                       return term.aggregate == Aggregate::Sum || term.aggregate == Aggregate::Average ||
                              term.aggregate == Aggregate::Median;
                     });
  block.require(query.conditions);
  const auto lifted = [&](const ExprPtr& value) {
    return thins ? statement.ids.expose(block.select(), "value", value) : value;
  };

  Summary summary;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    summary.values[hashOf(keys[i])] = keyValues[i] = lifted(keyValues[i]);
  }
  for (const Term& term : aggregates) {
    ExprPtr call;
    if (term.kind != TermKind::Row) {
      call = aggregateOf(term.aggregate, lifted(block.valueOf(term)), term.distinct);
    } else if (repeats && !thins) {
      const Exprs identity = block.identityOf(term);
      call = aggregateOf(Aggregate::Count, identity.size() == 1 ? identity[0] : relational::row(identity), true);
    } else {
      call = relational::aggregate("count", {}, TypeKind::BigInt);
    }
    summary.values[hashOf(term)] =
        term.filter.empty() ? call : relational::filtered(call, lifted(block.holds(term.filter)));
  }
  if (thins) {
    std::ranges::for_each(block.identityOf(rowAt(fact, 0)), lifted);
    block.select().distinct = true;
    summary.select.from = {relational::makeRelation(std::move(block.select()))};
  } else {
    summary.select = std::move(block.select());
  }
  if (query.grouped) {
    summary.select.groupBy = std::move(keyValues);
  }
  return summary;
}

// With groups, the facts are stacked and grouped again, which keeps a group that only one of them has.
Summary stack(Statement& statement, const Needs& needs, std::vector<Summary> facts) {
  relational::UnionAll all;
  Summary whole;
  whole.select.groupBy.emplace();
  for (const std::vector<Term>* terms : {&needs.keys, &needs.aggregates}) {
    for (const Term& term : *terms) {
      const std::uint64_t hash = hashOf(term);
      const schema::Type type =
          std::ranges::find_if(facts, [&](const Summary& fact) { return fact.values.contains(hash); })
              ->values.at(hash)
              ->type;
      for (Summary& fact : facts) {
        statement.ids.expose(fact.select, "value",
                             fact.values.contains(hash) ? fact.values.at(hash) : relational::null(type));
      }
      const ExprPtr field = all.fields.emplace_back(relational::Field{statement.ids.next(), "value", type}).expr();
      const ExprPtr only =
          terms == &needs.keys ? whole.select.groupBy->emplace_back(field) : aggregateOf(Aggregate::Maximum, field);
      whole.values[hash] =
          term.aggregate == Aggregate::Count ? relational::coalesce({only, relational::integerLiteral(0)}) : only;
    }
  }
  for (Summary& fact : facts) {
    all.inputs.push_back(relational::makeRelation(std::move(fact.select)));
  }
  whole.select.from = {relational::makeRelation(std::move(all))};
  return whole;
}

}  // namespace

Summary summarise(Statement& statement, const Query& query, const Needs& needs) {
  std::map<Path, std::vector<Term>> byFact;
  for (const Term& term : needs.aggregates) {
    byFact[term.path].push_back(term);
  }
  if (byFact.size() <= 1) {
    return summariseFact(statement, query, needs.keys, needs.aggregates);
  }
  std::vector<Summary> facts;
  facts.reserve(byFact.size());
  for (const auto& [path, aggregates] : byFact) {
    facts.push_back(summariseFact(statement, query, needs.keys, aggregates));
  }
  if (!needs.keys.empty()) {
    return stack(statement, needs, std::move(facts));
  }
  Summary whole;
  for (Summary& fact : facts) {
    for (const auto& [hash, value] : fact.values) {
      whole.values[hash] = statement.ids.expose(fact.select, "value", value);
    }
    whole.select.from.push_back(relational::makeRelation(std::move(fact.select)));
  }
  return whole;
}

}  // namespace coa::reader
