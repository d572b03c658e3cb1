// One conjunctive query contains another if its tables can be mapped to the other's so that all it asks for holds
// there. Giving up is always safe: it leaves a needless branch in the SQL.

#include "mapping/containment.h"

#include <algorithm>
#include <array>

#include "base/cancellation.h"

namespace coa::mapping {
namespace {

constexpr std::size_t kMostChasedSources = 24;
constexpr int kMostMappingsTried = 200;
constexpr std::size_t kMostComparedRules = 256;

// Whether "=" holds only between values that give the same terms.
bool isExact(const schema::Type& type) {
  using schema::TypeKind;
  return !type.detail && !type.isFloat() && type.kind != TypeKind::Interval && type.kind != TypeKind::Jsonb &&
         type.kind != TypeKind::Char && type.kind != TypeKind::Other;
}

// Steps through the combinations of one choice from each list, and says whether there was another.
bool nextCombination(std::vector<std::size_t>& picks, const std::vector<std::vector<std::size_t>>& choices) {
  for (std::size_t i = 0; i < picks.size(); ++i) {
    if (++picks[i] < choices[i].size()) {
      return true;
    }
    picks[i] = 0;
  }
  return false;
}

}  // namespace

const Cell& Containment::Facts::leaderOf(const Cell& cell) const {
  const Cell* leader = &cell;
  for (auto next = sameAs.find(cell); next != sameAs.end(); next = sameAs.find(*leader)) {
    leader = &next->second;
  }
  return *leader;
}

void Containment::Facts::equate(const Cell& left, const Cell& right) {
  if (leaderOf(left) != leaderOf(right)) {
    sameAs.emplace(leaderOf(right), leaderOf(left));
  }
}

Rules Containment::withoutContained(const Rules& rules) {
  std::map<std::array<std::string_view, 4>, Rules> byTerms;
  for (const Rule* rule : rules) {
    base::checkpoint();
    const RuleShape& shape = shapes_.of(*rule);
    Rules& kept = byTerms[{shape.subject.text, shape.predicate.text, shape.object.text, shape.graph.text}];
    if (kept.size() < kMostComparedRules) {
      if (std::ranges::any_of(kept, [&](const Rule* other) { return contains(*other, *rule); })) {
        continue;
      }
      std::erase_if(kept, [&](const Rule* other) { return contains(*rule, *other); });
    }
    kept.push_back(rule);
  }
  std::set<const Rule*> survivors;
  for (const auto& [terms, kept] : byTerms) {
    survivors.insert(kept.begin(), kept.end());
  }
  Rules result;
  std::ranges::copy_if(rules, std::back_inserter(result), [&](const Rule* rule) { return survivors.erase(rule) > 0; });
  return result;
}

bool Containment::covers(const Rules& rules, const Rule& other, Formula RuleShape::*position) {
  const RuleShape& specific = shapes_.of(other);
  return std::ranges::any_of(rules, [&](const Rule* rule) {
    base::checkpoint();
    const RuleShape& general = shapes_.of(*rule);
    return general.subject.text == (specific.*position).text && general.graph.text == specific.graph.text &&
           mapsInto(general, factsOf(other),
                    {{&general.subject, &(specific.*position)}, {&general.graph, &specific.graph}}) &&
           factsOf(*rule).readable;
  });
}

// The texts of their terms are known to be equal.
bool Containment::contains(const Rule& general, const Rule& specific) {
  const RuleShape& wide = shapes_.of(general);
  const RuleShape& narrow = shapes_.of(specific);
  return wide.conditions.size() <= narrow.conditions.size() &&
         mapsInto(wide, factsOf(specific),
                  {{&wide.subject, &narrow.subject},
                   {&wide.predicate, &narrow.predicate},
                   {&wide.object, &narrow.object},
                   {&wide.graph, &narrow.graph}}) &&
         factsOf(general).readable && mayDrop(specific);
}

const Containment::Facts& Containment::factsOf(const Rule& rule) {
  if (const auto found = facts_.find(&rule); found != facts_.end()) {
    return found->second;
  }
  const RuleShape& shape = shapes_.of(rule);
  Facts facts{&shape, shape.sources, {}, shape.notNull};
  if (catalog_ != nullptr) {
    facts.readable = isReadable(shape);
    for (const auto& [left, right] : shape.joins) {
      if (holdSameValue(facts, left, right)) {
        facts.equate(left, right);
      }
    }
    addParents(facts);
  }
  return facts_[&rule] = std::move(facts);
}

const schema::Column* Containment::columnAt(const std::vector<RowSource>& sources, const Cell& cell) const {
  const RowSource& source = sources[cell.source];
  const schema::TablePtr table =
      catalog_ != nullptr && source.query == nullptr ? catalog_->table(source.table) : nullptr;
  const std::optional<int> index = table ? table->find(cell.column) : std::nullopt;
  return index ? &table->columns[*index] : nullptr;
}

bool Containment::isReadable(const RuleShape& shape) const {
  const auto tableIsReadable = [this](const schema::TableName& name) {
    const schema::TablePtr table = catalog_->table(name);
    return table && table->readable;
  };
  const auto cellIsReadable = [this](const std::vector<RowSource>& sources, const Cell& cell) {
    const schema::Column* column = columnAt(sources, cell);
    return sources[cell.source].query != nullptr || (column != nullptr && column->readable);
  };
  const auto sourceIsReadable = [&](const RowSource& source) {
    if (source.query == nullptr) {
      return tableIsReadable(source.table);
    }
    return std::ranges::all_of(source.query->tables, tableIsReadable) &&
           std::ranges::all_of(source.query->reads, [&](const ColumnReference& read) {
             return cellIsReadable({{source.query->tables[read.table]}}, {0, read.name});
           });
  };
  const auto isOwnReadable = [&](const Cell& cell) { return cellIsReadable(shape.sources, cell); };
  return std::ranges::all_of(shape.sources, sourceIsReadable) && std::ranges::all_of(shape.notNull, isOwnReadable) &&
         std::ranges::all_of(shape.conditions, [&](const Formula& condition) {
           return std::ranges::all_of(condition.cells, isOwnReadable);
         });
}

bool Containment::isNeverNull(const Facts& facts, const Cell& cell) const {
  if (facts.notNull.contains(cell)) {
    return true;
  }
  const schema::Column* column = columnAt(facts.sources, cell);
  return column != nullptr && column->notNull;
}

// Given that "=" holds between them.
bool Containment::holdSameValue(const Facts& facts, const Cell& left, const Cell& right) const {
  const schema::Column* first = columnAt(facts.sources, left);
  const schema::Column* second = columnAt(facts.sources, right);
  return first != nullptr && second != nullptr &&
         ((first->type.isInteger() && second->type.isInteger()) ||
          (first->type == second->type && isExact(first->type)));
}

void Containment::addParents(Facts& facts) const {
  for (std::size_t child = 0; child < facts.sources.size(); ++child) {
    const schema::TablePtr table =
        facts.sources[child].query == nullptr ? catalog_->table(facts.sources[child].table) : nullptr;
    for (std::size_t k = 0; table && k < table->foreignKeys.size() && facts.sources.size() < kMostChasedSources; ++k) {
      const schema::ForeignKey& key = table->foreignKeys[k];
      const auto cellAt = [&](int column) { return Cell{child, table->columns[column].name}; };
      if (!std::ranges::all_of(key.columns, [&](int column) { return isNeverNull(facts, cellAt(column)); })) {
        continue;
      }
      facts.sources.push_back({key.parent});
      for (std::size_t i = 0; i < key.columns.size(); ++i) {
        const Cell referenced{facts.sources.size() - 1, key.parentColumns[i]};
        facts.notNull.insert(referenced);
        if (holdSameValue(facts, cellAt(key.columns[i]), referenced)) {
          facts.equate(cellAt(key.columns[i]), referenced);
        }
      }
    }
  }
}

bool Containment::mapsInto(const RuleShape& general, const Facts& specific, const TermPairs& terms) const {
  std::vector<std::vector<std::size_t>> choices;
  for (const RowSource& source : general.sources) {
    if (std::ranges::find(specific.sources, source) == specific.sources.end()) {
      return false;
    }
    std::vector<std::size_t>& same = choices.emplace_back();
    for (std::size_t i = 0; i < specific.sources.size(); ++i) {
      if (specific.sources[i] == source) {
        same.push_back(i);
      }
    }
  }
  std::vector<std::size_t> picks(choices.size());
  std::vector<std::size_t> images(choices.size());
  for (int tried = 0; tried < kMostMappingsTried; ++tried) {
    for (std::size_t i = 0; i < picks.size(); ++i) {
      images[i] = choices[i][picks[i]];
    }
    if (holdsUnder(general, specific, terms, images)) {
      return true;
    }
    if (!nextCombination(picks, choices)) {
      break;
    }
  }
  return false;
}

bool Containment::holdsUnder(const RuleShape& general, const Facts& specific, const TermPairs& terms,
                             const std::vector<std::size_t>& images) const {
  const auto imageOf = [&](const Cell& cell) { return Cell{images[cell.source], cell.column}; };
  const auto areSame = [&](const Cell& left, const Cell& right) {
    return specific.leaderOf(left) == specific.leaderOf(right);
  };
  const auto termHolds = [&](const auto& pair) {
    return std::ranges::equal(pair.first->cells, pair.second->cells, areSame, imageOf);
  };
  const auto joinHolds = [&](const std::pair<Cell, Cell>& join) {
    const Cell left = imageOf(join.first);
    const Cell right = imageOf(join.second);
    return areSame(left, right) || specific.shape->joins.contains(std::minmax(left, right));
  };
  const auto conditionHolds = [&](Formula condition) {
    std::ranges::transform(condition.cells, condition.cells.begin(), imageOf);
    return specific.shape->conditions.contains(condition);
  };
  return std::ranges::all_of(terms, termHolds) && std::ranges::all_of(general.conditions, conditionHolds) &&
         std::ranges::all_of(general.joins, joinHolds) &&
         std::ranges::all_of(general.notNull, [&](const Cell& cell) { return isNeverNull(specific, imageOf(cell)); });
}

}  // namespace coa::mapping
