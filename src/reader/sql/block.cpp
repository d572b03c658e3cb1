#include "reader/sql/block.h"

#include <algorithm>

#include "base/cancellation.h"
#include "schema/quoting.h"

namespace coa::reader {
namespace {

using relational::ExprPtr;
using relational::Exprs;
using schema::TypeKind;

Path stepTowards(Path from, const Path& to) {
  if (to.starts_with(from)) {
    return from + to[from.size()];
  }
  from.pop_back();
  return from;
}

ExprPtr joinOn(const ExprPtr& left, const ExprPtr& right) {
  const bool areAlike = left->type.isNumber() == right->type.isNumber();
  return areAlike ? relational::equal(left, right)
                  : relational::equal(relational::cast(left, TypeKind::Text), relational::cast(right, TypeKind::Text));
}

// True where the condition is false or unknown.
ExprPtr failing(const ExprPtr& condition) {
  const bool isSure = condition->kind == relational::ExprKind::Exists;
  return relational::negate(isSure ? condition : relational::coalesce({condition, relational::boolean(false)}));
}

}  // namespace

std::vector<int> identifyingColumns(const Table& table) { return table.key.empty() ? table.shown : table.key; }

Inexpressible lacksIdentity(const Table& table) { return {"nothing tells the rows of " + table.name.name + " apart"}; }

relational::Scan Block::scanOf(int table) {
  const Table& own = statement_.model.tables[table];
  schema::TablePtr live = statement_.catalog.table(own.name);
  if (!live) {
    throw base::Error(sqlstate::kUndefinedTable, "table " + schema::quoteTable(own.name) + " no longer exists")
        .withHint("coa.drift() lists what changed since the published version.");
  }
  if (!live->readable) {
    throw base::Error(sqlstate::kInsufficientPrivilege, "permission denied for table " + schema::quoteTable(own.name));
  }
  relational::Scan scan = statement_.ids.scan(std::move(live));
  select_.from.push_back(relational::makeRelation(scan));
  if (own.filter) {
    relational::addCondition(select_.where, guardedSql(scan, *own.filter));
  }
  return scan;
}

ExprPtr Block::cellOf(const relational::Scan& scan, const std::string& column) {
  const std::optional<int> index = scan.table->find(column);
  if (index && scan.table->columns[*index].readable) {
    return scan.columnAt(*index);
  }
  const std::string name = "column " + schema::quoteTable(scan.table->name) + "." + schema::quoteIdentifier(column);
  throw index ? base::Error(sqlstate::kInsufficientPrivilege, "permission denied for " + name)
              : base::Error(sqlstate::kUndefinedColumn, name + " no longer exists")
                    .withHint("coa.drift() lists what changed since the published version.");
}

ExprPtr Block::guardedSql(const relational::Scan& scan, const ontology::Condition& condition) {
  Exprs cells;
  std::ranges::transform(condition.columns, std::back_inserter(cells),
                         [&](const std::string& column) { return cellOf(scan, column); });
  return relational::fragment(condition.pieces, std::move(cells), TypeKind::Boolean);
}

const Path& Block::nearestTo(const Path& path) const {
  return std::ranges::min_element(nodes_, {}, [&](const auto& node) { return between(node.first, path).size(); })
      ->first;
}

const relational::Scan& Block::reach(const Path& path) {
  const Model& model = statement_.model;
  if (nodes_.empty()) {
    nodes_.emplace(path, scanOf(tableAt(model, root_, path)));
  }
  for (Path at = nearestTo(path); at != path;) {
    const Path next = stepTowards(at, path);
    const Hop hop = between(at, next)[0];
    const Link& link = linkOf(model, hop);
    const relational::Scan& added = nodes_.emplace(next, scanOf(tableAt(model, root_, next))).first->second;
    const relational::Scan& child = goesDown(hop) ? added : nodes_.at(at);
    const relational::Scan& parent = goesDown(hop) ? nodes_.at(at) : added;
    for (std::size_t i = 0; i < link.from.size(); ++i) {
      relational::addCondition(select_.where, joinOn(cellOf(child, model.columns[link.from[i]].name),
                                                     cellOf(parent, model.columns[link.to[i]].name)));
    }
    at = next;
  }
  return nodes_.at(path);
}

// The metric compiler gives the dimension's value for each key of its table.
ExprPtr Block::computedAt(const Term& term) {
  const auto [entry, isNew] = computed_.try_emplace({term.path, term.id});
  if (isNew) {
    const Column& column = statement_.model.columns[term.id];
    const std::vector<int>& key = statement_.model.tables[column.table].key;
    const relational::Scan values = statement_.ids.scan(valuesOfDimension(statement_, column));
    for (int i = 0; i < std::ssize(key); ++i) {
      const ExprPtr own = cellOf(reach(term.path), statement_.model.columns[key[i]].name);
      select_.where.push_back(relational::equal(values.columnAt(i), own));
    }
    select_.from.push_back(relational::makeRelation(values));
    entry->second = values.columnAt(static_cast<int>(key.size()));
  }
  return entry->second;
}

ExprPtr Block::valueOf(const Term& term) {
  if (term.operation == kElapsed) {
    return timeBetween(valueOf(term.operands[0]), valueOf(term.operands[1]), term.id);
  }
  if (term.kind == TermKind::Formula) {
    return formulaOf(term.operation, valueOf(term.operands[0]), valueOf(term.operands[1]));
  }
  if (statement_.model.columns[term.id].isComputed) {
    return computedAt(term);
  }
  const ExprPtr cell = cellOf(reach(term.path), statement_.model.columns[term.id].name);
  return term.asNumber ? asNumber(cell) : inGrain(cell, term.grain, statement_.request.now);
}

Exprs Block::identityOf(const Term& term) {
  if (term.kind != TermKind::Row) {
    return {valueOf(term)};
  }
  const Table& table = statement_.model.tables[tableAt(statement_.model, root_, term.path)];
  Exprs cells;
  for (const int column : identifyingColumns(table)) {
    cells.push_back(cellOf(reach(term.path), statement_.model.columns[column].name));
  }
  if (cells.empty()) {
    throw lacksIdentity(table);
  }
  return cells;
}

// Where its parts branch off from each other, on their way out from the rows that are joined.
Path Block::placeOf(const Condition& condition) const {
  if (condition.owner && condition.kind != ConditionKind::Test) {
    return condition.owner->path;
  }
  if (condition.parts.empty()) {
    return condition.subject.path;
  }
  std::vector<Path> places;
  std::ranges::transform(condition.parts, std::back_inserter(places),
                         [&](const Condition& part) { return placeOf(part); });
  Path at = nearestTo(places[0]);
  const auto leadsOn = [&](const Path& place) {
    return place != at && stepTowards(at, place) == stepTowards(at, places[0]);
  };
  while (at != places[0] && std::ranges::all_of(places, leadsOn)) {
    at = stepTowards(at, places[0]);
  }
  return at;
}

Block Block::inner() const {
  Block block(statement_, root_);
  block.nodes_ = nodes_;
  block.mayRepeat_ = true;
  return block;
}

ExprPtr Block::asExistence() && {
  return select_.from.empty() ? relational::allOf(select_.where)
                              : relational::exists(relational::makeRelation(std::move(select_)));
}

Exprs Block::testsOf(const Conditions& conditions, bool mayJoin) {
  Exprs tests;
  std::map<Path, Conditions> branches;
  for (const Condition& condition : conditions) {
    base::checkpoint();
    const Path place = placeOf(condition);
    Path at = nearestTo(place);
    while (at != place && mayJoin && (mayRepeat_ || !isToMany(statement_.model, between(at, stepTowards(at, place))))) {
      at = stepTowards(at, place);
      reach(at);
    }
    if (at == place) {
      tests.push_back(testHere(condition));
    } else {
      branches[stepTowards(at, place)].push_back(condition);
    }
  }
  for (const auto& [start, own] : branches) {
    Block block = inner();
    block.require(own);
    tests.push_back(std::move(block).asExistence());
  }
  return tests;
}

void Block::require(const Conditions& conditions) {
  for (const ExprPtr& test : testsOf(conditions, true)) {
    relational::addCondition(select_.where, test);
  }
}

ExprPtr Block::holds(const Conditions& conditions) { return relational::allOf(testsOf(conditions, false)); }

ExprPtr Block::passes(const Condition& test, const ExprPtr& subject) {
  if (!test.query) {
    return constantTest(test, subject);
  }
  relational::Select yardstick = innerSelect(statement_, *test.query);
  const ExprPtr passed = comparisonTest(test, subject, yardstick.outputs[0].expr());
  for (std::size_t i = 0; i < test.within.size(); ++i) {
    const ExprPtr own = valueOf(test.within[i]);
    select_.where.push_back(relational::equal(yardstick.outputs.at(i + 1).expr(), own));
  }
  select_.from.push_back(relational::makeRelation(std::move(yardstick)));
  return passed;
}

ExprPtr Block::scopeHolds(const Condition& scope) {
  const Term& owner = *scope.owner;
  Block block = inner();
  block.nodes_.clear();
  if (owner.isRow()) {
    block.nodes_.emplace(owner.path, nodes_.at(owner.path));
  } else {
    const ExprPtr same = relational::equal(block.valueOf(owner), valueOf(owner));
    block.select_.where.push_back(same);
  }
  block.require(scope.parts);
  return std::move(block).asExistence();
}

ExprPtr Block::isAmong(const Condition& among) {
  relational::Select results = innerSelect(statement_, *among.query);
  relational::Select match;
  const Exprs identity = identityOf(*among.owner);
  for (std::size_t i = 0; i < identity.size(); ++i) {
    match.where.push_back(relational::equal(results.outputs.at(i).expr(), identity[i]));
  }
  match.from = {relational::makeRelation(std::move(results))};
  return relational::exists(relational::makeRelation(std::move(match)));
}

ExprPtr Block::testHere(const Condition& condition) {
  ExprPtr positive;
  switch (condition.kind) {
    case ConditionKind::Present:
      positive = relational::boolean(true);
      break;
    case ConditionKind::Test:
      if (const Term& subject = condition.subject; subject.operation == kCompared) {
        const ExprPtr passed = comparisonTest(condition, valueOf(subject.operands[0]), valueOf(subject.operands[1]));
        // What was never paid was "not paid by the due date" either.
        return condition.negated && condition.op != Op::Equal ? failing(relational::negate(passed)) : passed;
      }
      return passes(condition, valueOf(condition.subject));
    case ConditionKind::InClass:
      positive =
          guardedSql(reach(condition.subject.path), *statement_.model.classes[condition.subject.id].term.condition);
      break;
    case ConditionKind::All:
      positive = holds(condition.parts);
      break;
    case ConditionKind::Any: {
      Exprs alternatives;
      std::ranges::transform(condition.parts, std::back_inserter(alternatives),
                             [&](const Condition& part) { return holds({part}); });
      positive = relational::anyOf(alternatives);
      break;
    }
    case ConditionKind::Scope:
      positive = scopeHolds(condition);
      break;
    case ConditionKind::Among:
      positive = isAmong(condition);
      break;
  }
  return condition.negated ? failing(positive) : positive;
}

}  // namespace coa::reader
