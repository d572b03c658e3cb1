#include "reader/sql/block.h"

#include <algorithm>

#include "base/cancellation.h"
#include "reader/meaning/comparison.h"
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

const char* operatorOf(Op op) {
  constexpr const char* kOperators[] = {"=", "<", "<=", ">", ">="};
  return kOperators[static_cast<int>(op)];
}

ExprPtr literalFor(const Constant& value, const schema::Type& type) {
  if (value.kind == ConstantKind::Text || !type.isNumber()) {
    return relational::literal(value.text, type.kind == TypeKind::Other ? TypeKind::Text : type);
  }
  // A float is compared in its own precision, or 4.1 would differ from a stored 4.1.
  const bool isSmall = value.text.find('.') == std::string::npos && value.text.size() < 10;
  return relational::literal(value.text, type.isFloat() ? type : isSmall ? TypeKind::Integer : TypeKind::Numeric);
}

ExprPtr periodTest(Op op, const Constant& period, const ExprPtr& time) {
  const auto bound = [&](const char* name, double day) {
    return relational::compare(time, name, relational::literal(dayText(day), time->type));
  };
  switch (op) {
    case Op::Less:
      return bound("<", period.low);
    case Op::AtMost:
      return bound("<", period.high);
    case Op::Greater:
      return bound(">=", period.high);
    case Op::AtLeast:
      return bound(">=", period.low);
    default:
      return relational::allOf({bound(">=", period.low), bound("<", period.high)});
  }
}

ExprPtr searchTest(Op op, std::string_view text, const ExprPtr& subject) {
  std::string pattern = op == Op::StartsWith ? "" : "%";
  // Those who type a pattern's own signs around the text mean no more than the words say.
  text.remove_prefix(text.size() > 1 && text.starts_with('%') ? 1 : 0);
  for (const char c : text) {
    pattern += c == '%' || c == '_' || c == '\\' ? std::string{'\\', c} : std::string(1, c);
  }
  pattern += op == Op::EndsWith ? "" : "%";
  const bool isText = subject->type.kind == TypeKind::Text;
  return relational::compare(isText ? subject : relational::cast(subject, TypeKind::Text), "ILIKE",
                             relational::textLiteral(pattern));
}

ExprPtr positiveTest(const Condition& test, const ExprPtr& subject) {
  if (test.op == Op::Known) {
    return relational::isNotNull(subject);
  }
  if (test.values.empty()) {
    throw Inexpressible{"it compares two figures where only a constant can stand"};
  }
  const Constant& first = test.values[0];
  if (test.op >= Op::Contains) {
    return searchTest(test.op, first.text, subject);
  }
  if (first.kind == ConstantKind::Period) {
    return periodTest(test.op, first, subject);
  }
  Exprs values;
  std::ranges::transform(test.values, std::back_inserter(values),
                         [&](const Constant& value) { return literalFor(value, subject->type); });
  if (test.op == Op::Between) {
    return relational::allOf(
        {relational::compare(subject, ">=", values[0]), relational::compare(subject, "<=", values[1])});
  }
  const ExprPtr own = subject->type.kind == TypeKind::Other ? relational::cast(subject, TypeKind::Text) : subject;
  return test.op == Op::Equal ? relational::isIn(own, std::move(values))
                              : relational::compare(own, operatorOf(test.op), values[0]);
}

ExprPtr joinOn(const ExprPtr& left, const ExprPtr& right) {
  const bool areAlike = left->type.isNumber() == right->type.isNumber();
  return areAlike ? relational::equal(left, right)
                  : relational::equal(relational::cast(left, TypeKind::Text), relational::cast(right, TypeKind::Text));
}

// Text that does not start as a date does is null.
ExprPtr asTime(const ExprPtr& stored) {
  if (stored->type.kind != TypeKind::Text) {
    return stored;
  }
  const ExprPtr pattern =
      relational::textLiteral("^[12][0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])($|[ T][0-9])");
  return relational::when(relational::compare(stored, "~", pattern), relational::cast(stored, TypeKind::Timestamp));
}

ExprPtr partOfTime(const char* part, const ExprPtr& time) {
  return relational::function("date_part", {relational::textLiteral(part), time}, TypeKind::Double);
}

ExprPtr timeBetween(const ExprPtr& from, const ExprPtr& to, int seconds) {
  constexpr int kDay = 86400;
  if (from->type.kind == TypeKind::Date && to->type.kind == TypeKind::Date && seconds == kDay) {
    return relational::binary(to, "-", from, TypeKind::Integer);
  }
  const auto instant = [](const ExprPtr& time) {
    return time->type.kind == TypeKind::Date ? relational::cast(time, TypeKind::Timestamp) : time;
  };
  const ExprPtr span = relational::binary(instant(to), "-", instant(from), TypeKind::Interval);
  return relational::binary(partOfTime("epoch", span), "/", relational::integerLiteral(seconds), TypeKind::Double);
}

// True where the condition is false or unknown.
ExprPtr failing(const ExprPtr& condition) {
  const bool isSure = condition->kind == relational::ExprKind::Exists;
  return relational::negate(isSure ? condition : relational::coalesce({condition, relational::boolean(false)}));
}

}  // namespace

std::vector<int> identifyingColumns(const Table& table) { return table.key.empty() ? table.shown : table.key; }

std::string_view grainName(Grain grain) {
  constexpr std::string_view kNames[] = {"",     "hour", "day",     "week",        "month", "quarter",
                                         "half", "year", "weekday", "hour_of_day", "age"};
  return kNames[static_cast<int>(grain)];
}

std::string_view unitName(int seconds) {
  return seconds > 86400    ? "weeks"
         : seconds == 86400 ? "days"
         : seconds == 3600  ? "hours"
         : seconds == 60    ? "minutes"
                            : "seconds";
}

ExprPtr constantTest(const Condition& test, const ExprPtr& subject) {
  ExprPtr positive = positiveTest(test, subject);
  if (!test.negated) {
    return positive;
  }
  // What was never resolved was "not resolved in April" either.
  const bool isPeriod = !test.values.empty() && test.values[0].kind == ConstantKind::Period;
  return isPeriod
             ? relational::anyOf({relational::negate(positive), relational::negate(relational::isNotNull(subject))})
             : relational::negate(positive);
}

ExprPtr comparisonTest(const Condition& test, const ExprPtr& subject, const ExprPtr& other) {
  const ExprPtr positive = relational::compare(subject, operatorOf(test.op), other);
  return test.negated ? relational::negate(positive) : positive;
}

ExprPtr formulaOf(char operation, const ExprPtr& left, const ExprPtr& right) {
  if (operation != '/' && operation != '%') {
    return relational::binary(left, std::string(1, operation), right,
                              left->type.kind > right->type.kind ? left->type : right->type);
  }
  const ExprPtr exact = left->type.isInteger() ? relational::cast(left, TypeKind::Numeric) : left;
  const ExprPtr scaled =
      operation == '%' ? relational::binary(relational::integerLiteral(100), "*", exact, exact->type) : exact;
  const ExprPtr divisor = relational::function("NULLIF", {right, relational::integerLiteral(0)}, right->type,
                                               {.nulls = relational::Nulls::Strict});
  return relational::binary(scaled, "/", divisor, right->type.isFloat() ? right->type : exact->type);
}

ExprPtr inGrain(const ExprPtr& stored, Grain grain, const Request& request) {
  const ExprPtr time = grain == Grain::None ? stored : asTime(stored);
  if (grain == Grain::Year || grain == Grain::HourOfDay) {
    return relational::cast(partOfTime(grain == Grain::Year ? "year" : "hour", time), TypeKind::Integer);
  }
  if (grain == Grain::Weekday) {
    return relational::function("to_char", {time, relational::textLiteral("FMDay")}, TypeKind::Text);
  }
  if (grain == Grain::Age) {
    const ExprPtr today =
        relational::literal(request.now.substr(0, request.now.find_first_of(" T")), TypeKind::Timestamp);
    const ExprPtr born = relational::cast(relational::cast(time, TypeKind::Date), TypeKind::Timestamp);
    return relational::cast(partOfTime("year", relational::function("age", {today, born}, TypeKind::Interval)),
                            TypeKind::Integer);
  }
  if (grain == Grain::None || grain == Grain::Day) {
    return grain == Grain::Day ? relational::cast(time, TypeKind::Date) : time;
  }
  const ExprPtr instant = time->type.kind == TypeKind::Date ? relational::cast(time, TypeKind::Timestamp) : time;
  const ExprPtr start = relational::function(
      "date_trunc", {relational::textLiteral(std::string(grainName(grain))), instant}, instant->type);
  return grain == Grain::Hour ? start : relational::cast(start, TypeKind::Date);
}

ExprPtr asNumber(const ExprPtr& text) {
  const ExprPtr own = relational::cast(text, TypeKind::Text);
  return relational::when(relational::compare(own, "~", relational::textLiteral("^ *-?[0-9]+([.][0-9]+)? *$")),
                          relational::cast(own, TypeKind::Numeric));
}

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
    return timeBetween(asTime(valueOf(term.operands[0])), asTime(valueOf(term.operands[1])), term.id);
  }
  if (term.kind == TermKind::Formula) {
    return formulaOf(term.operation, valueOf(term.operands[0]), valueOf(term.operands[1]));
  }
  if (statement_.model.columns[term.id].isComputed) {
    return computedAt(term);
  }
  const ExprPtr cell = cellOf(reach(term.path), statement_.model.columns[term.id].name);
  return term.asNumber ? asNumber(cell) : inGrain(cell, term.grain, statement_.request);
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
    throw Inexpressible{"nothing tells the rows of " + table.name.name + " apart"};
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
        return relational::compare(valueOf(subject.operands[0]), condition.negated ? "<>" : operatorOf(condition.op),
                                   valueOf(subject.operands[1]));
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
