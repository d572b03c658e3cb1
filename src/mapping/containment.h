#pragma once

#include <map>
#include <vector>

#include "mapping/rule_shape.h"
#include "schema/table.h"

namespace coa::mapping {

// Proves that one rule gives all the triples of another. Without a catalog it uses the rules' text alone, and its
// results hold for everyone. With one it also uses NOT NULL and foreign keys, and they hold for that caller, now.
class Containment {
 public:
  explicit Containment(RuleShapes& shapes, schema::Catalog* catalog = nullptr) : shapes_(shapes), catalog_(catalog) {}

  // In their order, less those that another contains. A rule of the mapping itself stays if the caller may not read it.
  Rules withoutContained(const Rules& rules);
  // Whether each term that `other` has at a position is a subject of one of the rules, in the same graph.
  bool covers(const Rules& rules, const Rule& other, Formula RuleShape::*position);
  bool mayDrop(const Rule& rule) { return rule.entailed || factsOf(rule).readable; }

 private:
  // What is known of each row of a rule.
  struct Facts {
    const RuleShape* shape = nullptr;
    std::vector<RowSource> sources;  // The rule's own, then the parents that foreign keys promise.
    std::map<Cell, Cell> sameAs;     // Leads to one cell of those that hold the very same value.
    std::set<Cell> notNull;
    bool readable = true;

    const Cell& leaderOf(const Cell& cell) const;
    void equate(const Cell& left, const Cell& right);
  };
  using TermPairs = std::vector<std::pair<const Formula*, const Formula*>>;

  const Facts& factsOf(const Rule& rule);
  const schema::Column* columnAt(const std::vector<RowSource>& sources, const Cell& cell) const;
  bool isReadable(const RuleShape& shape) const;
  bool isNeverNull(const Facts& facts, const Cell& cell) const;
  bool holdSameValue(const Facts& facts, const Cell& left, const Cell& right) const;
  void addParents(Facts& facts) const;
  bool contains(const Rule& general, const Rule& specific);
  bool mapsInto(const RuleShape& general, const Facts& specific, const TermPairs& terms) const;
  bool holdsUnder(const RuleShape& general, const Facts& specific, const TermPairs& terms,
                  const std::vector<std::size_t>& images) const;

  RuleShapes& shapes_;
  schema::Catalog* catalog_;
  std::map<const Rule*, Facts> facts_;
};

}  // namespace coa::mapping
