#include "reader/meaning/frame.h"

#include <algorithm>
#include <bit>
#include <functional>

namespace coa::reader {
namespace {

template <class... Values>
std::uint64_t mixedAll(std::uint64_t hash, Values... values) {
  ((hash = mixed(hash, static_cast<std::uint64_t>(values))), ...);
  return hash;
}

std::uint64_t hashOfPath(const Path& path) {
  std::uint64_t hash = 1;
  for (const Hop hop : path) {
    hash = mixed(hash, hop);
  }
  return hash;
}

std::uint64_t hashOf(const SortKey& key) { return mixedAll(hashOf(key.term), key.descending); }

template <class Element>
std::uint64_t hashInOrder(const std::vector<Element>& elements) {
  std::uint64_t hash = 2;
  for (const Element& element : elements) {
    hash = mixed(hash, hashOf(element));
  }
  return hash;
}

template <class Element>
std::uint64_t hashInAnyOrder(const std::vector<Element>& elements) {
  std::uint64_t hash = 3;
  for (const Element& element : elements) {
    hash += hashOf(element);
  }
  return hash;
}

}  // namespace

bool Term::isAggregated() const {
  return aggregate != Aggregate::None || kind == TermKind::Metric || kind == TermKind::SomeCount ||
         std::ranges::any_of(operands, &Term::isAggregated);
}

bool Frame::isBare() const {
  return groups.empty() && order.empty() && !pick && limit == 0 && port.empty() &&
         std::ranges::all_of(conditions, [](const Condition& condition) {
           return condition.kind == ConditionKind::Present && condition.subject.path.empty();
         });
}

bool testsAggregate(const Condition& condition) {
  return condition.kind == ConditionKind::Test && condition.subject.isAggregated();
}

bool onlyAggregates(const Frame& frame) { return std::ranges::all_of(frame.outputs, &Term::isAggregated); }

bool hasMetric(const Frame& frame) {
  return std::ranges::any_of(frame.outputs, [](const Term& term) { return term.kind == TermKind::Metric; });
}

Term rowAt(Path path, int table) { return {.kind = TermKind::Row, .path = std::move(path), .id = table}; }

Term rowOf(const Model& model, int root, const Path& path) { return rowAt(path, tableAt(model, root, path)); }

Term columnTerm(int column) { return {.kind = TermKind::Column, .id = column}; }

Condition presenceAt(Path path) { return {.kind = ConditionKind::Present, .subject = {.path = std::move(path)}}; }

Frame thingOf(int table) {
  return {.root = table, .outputs = {rowAt({}, table)}, .conditions = {presenceAt({})}, .thing = Path()};
}

Frame fieldOf(const Model& model, int column) {
  return {.root = model.columns[column].table, .outputs = {columnTerm(column)}};
}

Frame valueFrame(const Model& model, int column, const std::vector<std::string>& stored) {
  Frame frame = thingOf(model.columns[column].table);
  Condition test{.kind = ConditionKind::Test, .subject = columnTerm(column)};
  for (const std::string& value : stored) {
    test.values.push_back({.text = value});
  }
  frame.conditions.push_back(std::move(test));
  frame.isValue = true;
  return frame;
}

Frame conditionOn(int table, Condition condition) {
  Frame frame{.root = table};
  frame.conditions.push_back(std::move(condition));
  return frame;
}

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  hash = (std::rotl(hash, 23) ^ (value + 0x9E3779B97F4A7C15U)) * 0xD6E8FEB86659FD93U;
  return hash ^ (hash >> 32U);
}

std::uint64_t hashOf(const Constant& constant) {
  return mixedAll(std::hash<std::string>()(constant.text), constant.kind, std::bit_cast<std::uint64_t>(constant.low),
                  std::bit_cast<std::uint64_t>(constant.high), constant.unit.size());
}

std::uint64_t hashOf(const Term& term) {
  const auto small = [](auto value, unsigned place) { return static_cast<std::uint64_t>(value) << (4U * place); };
  const std::uint64_t features = small(term.kind, 0) | small(term.aggregate, 1) | small(term.overGroups, 2) |
                                 small(term.grain, 3) | small(term.distinct, 4) | small(term.isTally, 5) |
                                 small(term.detail == Detail::Everything, 6) | small(term.operation, 7);
  const std::uint64_t hash = mixedAll(hashOfPath(term.path), term.id, features);
  return term.operands.empty() && term.filter.empty() ? hash
                                                      : mixedAll(hash, hashInOrder(term.operands), hashOf(term.filter));
}

std::uint64_t hashOf(const Condition& condition) {
  if (condition.kind == ConditionKind::Present) {
    return hashOfPath(condition.subject.path);
  }
  return mixedAll(hashOf(condition.subject), condition.kind, condition.negated, condition.op,
                  hashInAnyOrder(condition.values), condition.owner ? hashOf(*condition.owner) : 0,
                  hashOf(condition.parts), condition.query ? hashOf(*condition.query) : 0);
}

std::uint64_t hashOf(const Conditions& conditions) { return hashInAnyOrder(conditions); }

std::uint64_t hashOf(const Frame& frame) {
  const std::uint64_t pick = frame.pick ? mixedAll(hashOf(frame.pick->key),
                                                   frame.pick->owner ? hashOf(*frame.pick->owner) : 0, frame.pick->nth)
                                        : 0;
  return mixedAll(hashInOrder(frame.outputs), frame.root, hashInAnyOrder(frame.groups), hashOf(frame.conditions),
                  hashInOrder(frame.order), pick, frame.limit, frame.thing ? hashOfPath(*frame.thing) : 0,
                  hashOfPath(frame.port), frame.distinct, frame.isValue, frame.impliesTime, frame.isBreakdown,
                  frame.asksWhether);
}

std::uint64_t hashOf(const Query& query) {
  return mixedAll(hashInAnyOrder(query.outputs), query.root, hashInAnyOrder(query.groups), hashOf(query.conditions),
                  hashOf(query.having), hashInOrder(query.order), hashInAnyOrder(query.partition), query.limit,
                  query.nth, query.asksWhether);
}

bool hasTerm(const std::vector<Term>& terms, const Term& term) {
  const std::uint64_t hash = hashOf(term);
  return std::ranges::any_of(terms, [&](const Term& other) { return hashOf(other) == hash; });
}

void addTerm(std::vector<Term>& terms, Term term) {
  if (!hasTerm(terms, term)) {
    terms.push_back(std::move(term));
  }
}

void addConditions(Conditions& conditions, Conditions more) {
  conditions.reserve(conditions.size() + more.size());
  for (Condition& condition : more) {
    const auto same = [&](const Condition& other) {
      return other.kind == condition.kind && other.subject.path == condition.subject.path &&
             hashOf(other) == hashOf(condition);
    };
    if (std::ranges::none_of(conditions, same)) {
      conditions.push_back(std::move(condition));
    }
  }
}

bool samePlace(const Term& left, const Term& right) {
  return left.kind == right.kind && left.path == right.path && left.id == right.id && left.grain == right.grain;
}

}  // namespace coa::reader
