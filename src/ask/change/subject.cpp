#include "ask/change/subject.h"

#include <algorithm>

#include "ask/limits.h"
#include "ask/routes.h"
#include "ask/tokens.h"
#include "reader/catalog/vocabulary.h"
#include "reader/meaning/context.h"
#include "reader/meaning/traversal.h"
#include "reader/sql/summary.h"
#include "relational/printer.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::ask {
namespace {

using reader::Aggregate;
using reader::Term;
using reader::TermKind;

constexpr std::size_t kMostPlaces = 60;

Term columnAt(const reader::Path& path, int id) { return {.kind = TermKind::Column, .path = path, .id = id}; }

std::optional<Day> firstDayOfYear(const std::string& year) {
  return year.size() == 4 ? dayFrom(year + "-01-01") : std::nullopt;
}

// One with no end runs up to today.
std::optional<Period> periodOfTest(const reader::Condition& test, Day today) {
  if (test.negated || test.values.size() != 1) {
    return std::nullopt;
  }
  const reader::Constant& value = test.values[0];
  Period period = periodFrom(value);
  if (value.kind != reader::ConstantKind::Period) {
    const std::optional<Day> first = firstDayOfYear(value.text);
    if (!first) {
      return std::nullopt;
    }
    period = {*first, std::chrono::year_month_day(*first) + std::chrono::years(1)};
  }
  if (test.op == reader::Op::AtLeast || test.op == reader::Op::Greater) {
    const Day first = test.op == reader::Op::AtLeast ? period.first : period.end;
    return Period{first, std::max(first, today) + std::chrono::days(1)};
  }
  return test.op == reader::Op::Equal ? std::optional(period) : std::nullopt;
}

// JSON, XML, arrays and the like are read as text, but their values name no group.
bool holdsStructures(const ColumnName& column, schema::Catalog& catalog) {
  using enum schema::TypeKind;
  const schema::TablePtr table = catalog.table(column.table);
  const std::optional<int> index = table ? table->find(column.column) : std::nullopt;
  const schema::TypeKind kind = index ? table->columns[*index].type.kind : Text;
  return kind == Jsonb || kind == Bytea || kind == Other;
}

bool isOneFigure(const Term& term) {
  if (term.kind != TermKind::Formula || term.aggregate != Aggregate::None) {
    return term.isAggregated() && term.overGroups == Aggregate::None;
  }
  return term.overGroups == Aggregate::None &&
         std::string_view("+-*/%").find(term.operation) != std::string_view::npos &&
         std::ranges::all_of(term.operands, isOneFigure);
}

// `texts` are those of the aggregates.
std::string formulaText(const Term& term, const std::vector<Term>& aggregates, const std::vector<std::string>& texts) {
  if (term.kind != TermKind::Formula || term.aggregate != Aggregate::None) {
    const auto found = std::ranges::find(aggregates, hashOf(term), [](const Term& one) { return hashOf(one); });
    return texts.at(found - aggregates.begin());
  }
  const bool isPercentage = term.operation == '%';
  return std::string(isPercentage ? "(100 * " : "(") + formulaText(term.operands[0], aggregates, texts) + " " +
         (isPercentage ? '/' : term.operation) + " " + formulaText(term.operands[1], aggregates, texts) + ")";
}

}  // namespace

Subject::Subject(const Inquiry& inquiry, const reader::Reading& reading, const reader::Language& language, Day today)
    : inquiry_(inquiry),
      model_(inquiry.session.knowledge.forReader().vocabulary().model()),
      words_(changeWordsFor(language)),
      wording_(model_, language),
      today_(today),
      query_(*reading.meaning),
      groups_(std::exchange(query_.groups, {})) {
  std::erase_if(query_.outputs, [&](const Term& output) { return hasTerm(groups_, output); });
  const auto isPeriodic = [](const Term& term) { return term.grain != reader::Grain::None; };
  if (query_.outputs.size() != 1 || query_.limit > 0 || !query_.order.empty() || !query_.having.empty() ||
      std::ranges::any_of(groups_, isPeriodic)) {
    throw Unexplained{words_.say("notOneFigure", {reading.words})};
  }
  query_.outputs[0] = figureOf(query_.outputs[0]);
  // A row with no part counts too when the change is split by part.
  std::erase_if(query_.conditions, [&](const reader::Condition& condition) {
    return condition.kind == reader::ConditionKind::Present && !condition.negated &&
           std::ranges::count(groups_, condition.subject.path, &Term::path) > 0;
  });
  query_.distinct = false;
  query_.grouped = true;
  forAggregatesOf(query_.outputs[0], [&](const Term& term) { addTerm(aggregates_, term); });
  if (!isOneFigure(query_.outputs[0])) {
    throw Unexplained{words_.say("notOneFigure", {reading.words})};
  }
  findTime();
  liftPeriod();
  if (time_.kind != TermKind::Column) {
    throw Unexplained{words_.say("undated", {label()})};
  }
  written_ = write(query_, {});
  written_.metrics = {formulaText(query_.outputs[0], aggregates_, written_.metrics)};
  written_.splitsRatio = true;
  written_.sorted = false;
  timeText_ = write({.root = query_.root}, {time_}).dimensions[0];
}

// "Claims" rise in number, "quantity" in total, and "price" on average.
Term Subject::figureOf(Term output) const {
  const reader::Routes routes(model_, {});
  if (output.isRow()) {
    const int metric = model_.tables[output.id].rowCountMetric;
    output.aggregate = Aggregate::Count;
    return metric >= 0 ? Term{.kind = TermKind::Metric, .path = output.path, .id = metric} : output;
  }
  if (output.isPlain() && model_.columns[output.id].isMeasure()) {
    output.aggregate = reader::isAdditive({model_, routes, today_}, output) ? Aggregate::Sum : Aggregate::Average;
  }
  return output;
}

bool Subject::countsRows() const {
  const Term& figure = query_.outputs[0];
  return figure.kind == TermKind::Row ||
         (figure.kind == TermKind::Metric && model_.metrics[figure.id].definition.nature <= metric::Nature::Count);
}

// The rows that are aggregated and their ancestors, nearest first.
std::vector<Subject::Place> Subject::places() const {
  const reader::Path& fact = aggregates_[0].path;
  std::vector<Place> found = {{fact, tableAt(model_, query_.root, fact)}};
  for (std::size_t i = 0; i < found.size() && found.size() < kMostPlaces; ++i) {
    const Place from = found[i];
    const reader::Path way = reader::between(fact, from.path);
    for (const int link : model_.tables[from.table].parents) {
      const reader::Hop hop = reader::upward(link);
      if (std::ssize(way) < limits::kChangeJoins && !isToMany(model_, hop) && way.find(hop) == reader::Path::npos) {
        found.push_back({reader::followed(from.path, reader::Path(1, hop)), model_.links[link].parent});
      }
    }
  }
  return found;
}

void Subject::findTime() {
  constexpr double kCostOfJoin = 0.7;
  const auto metric = std::ranges::find(aggregates_, TermKind::Metric, &Term::kind);
  const int governed = metric == aggregates_.end() ? -1 : model_.metrics[metric->id].timeColumn;
  double least = reader::kNever;
  for (const Place& place : places()) {
    const auto joins = static_cast<double>(reader::between(aggregates_[0].path, place.path).size());
    for (const int id : model_.tables[place.table].columns) {
      const reader::Column& column = model_.columns[id];
      const double cost = (id == governed ? -limits::kChangeJoins : column.timeCost) + kCostOfJoin * joins;
      if (cost < least) {
        least = cost;
        time_ = columnAt(place.path, id);
        time_.isMetricTime = id == governed;
      }
    }
  }
}

// A period on the figure's own time is the later one. Any other stays a condition, as in "lots made in 2024".
void Subject::liftPeriod() {
  const auto isOwnTime = [&](const Term& term) {
    return term.isPlain() && (term.isMetricTime || (time_.kind == TermKind::Column && term.id == time_.id));
  };
  const auto isDated = [&](const reader::Condition& test) {
    return test.kind == reader::ConditionKind::Test && test.subject.isPlain() &&
           model_.columns[test.subject.id].isTime && periodOfTest(test, today_);
  };
  reader::Conditions& conditions = query_.conditions;
  auto found =
      std::ranges::find_if(conditions, [&](const auto& test) { return isDated(test) && isOwnTime(test.subject); });
  if (found == conditions.end()) {
    found = std::ranges::find_if(
        conditions, [&](const auto& test) { return isDated(test) && test.subject.path == aggregates_[0].path; });
  }
  if (found != conditions.end()) {
    period_ = periodOfTest(*found, today_);
    time_ = isOwnTime(found->subject) && time_.isMetricTime ? time_ : found->subject;
    conditions.erase(found);
  }
  forAllTerms(std::as_const(query_), [&](const Term& term) {
    if (isOwnTime(term)) {
      throw Unexplained{words_.say("whichPeriods")};
    }
  });
}

metric::Query Subject::write(const reader::Query& query, std::vector<Term> keys) const {
  const reader::Request request = requestOf(inquiry_);
  reader::Statement statement{model_, inquiry_.session.knowledge.library(), inquiry_.session.database.catalog(),
                              request};
  return reader::metricQueryOf(statement, query, {std::move(keys), aggregates_});
}

std::vector<std::string> Subject::spell(const reader::Path& path, const std::vector<int>& columns) const {
  std::vector<Term> keys;
  std::ranges::transform(columns, std::back_inserter(keys), [&](int id) { return columnAt(path, id); });
  return write({.root = query_.root}, std::move(keys)).dimensions;
}

Timeline Subject::timeline(const TimeLimit& limit) const {
  const reader::Column& column = model_.columns[time_.id];
  const std::string name =
      schema::quoteTable(model_.tables[column.table].name) + "." + schema::quoteIdentifier(column.name);
  const std::string tomorrow = textOfDay(today_ + std::chrono::days(1));
  const metric::Query latest{.metrics = {"max(" + name + ")"},
                             .filter = name + (column.isYear ? " <= " : " < ") +
                                       schema::quoteString(column.isYear ? textOfDay(today_).substr(0, 4) : tomorrow)};
  Database& database = inquiry_.session.database;
  const std::string sql =
      relational::printSql(metric::compile(latest, inquiry_.session.knowledge.library(), database.catalog()).relation);
  // JSON spells a time the same under any DateStyle.
  const std::optional<std::string> last =
      limit.run(database, {"SELECT pg_catalog.to_json(latest) #>> '{}' FROM (" + sql + ") AS found (latest)"}, 1)
          .at(0)
          .cells[0];
  const Timeline timeline{today_,
                          !last           ? std::nullopt
                          : column.isYear ? firstDayOfYear(*last)
                                          : dayFrom(*last),
                          column.isYear};
  if (last && !timeline.lastRow && column.kind != reader::ValueKind::Time) {
    throw Unexplained{words_.say("undated", {label()})};
  }
  return timeline;
}

metric::Compiled Subject::compile(const Splitter& splitter, const Period& period) const {
  const bool isYear = model_.columns[time_.id].isYear;
  if (isYear && (!textOfDay(period.first).ends_with("-01-01") || !textOfDay(period.end).ends_with("-01-01"))) {
    throw Unexplained{words_.say("whichPeriods")};
  }
  const auto bound = [&](Day day) {
    return schema::quoteString(textOfDay(day).substr(0, isYear ? 4 : std::string::npos));
  };
  metric::Query query = written_;
  query.dimensions = splitter.keys;
  query.dimensions.insert(query.dimensions.end(), splitter.names.begin(), splitter.names.end());
  query.filter = timeText_ + " >= " + bound(period.first) + " AND " + timeText_ + " < " + bound(period.end) +
                 (query.filter ? " AND " + *query.filter : "");
  for (std::size_t i = 0; i < query.dimensions.size(); ++i) {
    query.dimensions[i] += " AS by_" + std::to_string(i + 1);
  }
  return metric::compile(query, inquiry_.session.knowledge.library(), inquiry_.session.database.catalog());
}

// Tells "address" by ship_to from "address" by bill_to.
std::string Subject::withRoles(std::string label, const reader::Path& path) const {
  std::vector<std::string> roles;
  for (const reader::Hop hop : reader::between(aggregates_[0].path, path)) {
    if (const reader::Link& link = linkOf(model_, hop); !link.role.empty()) {
      roles.push_back(text::joinWords(link.role, " "));
    }
  }
  return roles.empty() ? std::move(label) : label + " (" + text::joinWords(roles, ", ") + ")";
}

Splitter Subject::byRows(const Place& place) const {
  const reader::Table& table = model_.tables[place.table];
  std::vector<int> shown = table.shown;
  std::erase_if(shown, [&](int id) {
    return !mayRead({{table.name, {model_.columns[id].name}}}, inquiry_.session.database.catalog());
  });
  return {withRoles(wording_.labelOf(reader::rowAt(place.path, place.table)), place.path),
          spell(place.path, reader::identifyingColumns(table)), spell(place.path, shown), &table};
}

Splitter Subject::byColumn(const reader::Path& path, int id) const {
  const reader::Column& column = model_.columns[id];
  const std::string owner = wording_.labelOf(reader::rowAt(path, column.table));
  const std::string own = wording_.labelOf(columnAt(path, id));
  return {.label = withRoles(Tokens(own).contains(owner) ? own : words_.say("attribute", {owner, own}), path),
          .keys = spell(path, {id}),
          .column = &column};
}

bool Subject::isCategory(const reader::Column& column, bool isOfFact) const {
  const reader::Table& table = model_.tables[column.table];
  const Member* member = inquiry_.session.knowledge.outline().memberAt({table.name, column.name});
  const int id = static_cast<int>(&column - model_.columns.data());
  const bool hasFewValues = member != nullptr && member->shape.role == ontology::ColumnRole::Category;
  const bool namesRow =
      table.key == std::vector{id} || (!isOfFact && !hasFewValues && std::ranges::count(table.shown, id) > 0);
  if (column.isTime || column.isReference || namesRow || (member != nullptr && member->shape.personal) ||
      holdsStructures({table.name, column.name}, inquiry_.session.database.catalog())) {
    return false;
  }
  return column.kind == reader::ValueKind::Text || column.isFlag || !column.said.meanings.empty() ||
         (column.isIdentifier && isOfFact) || hasFewValues;
}

std::vector<Splitter> Subject::splitters() const {
  std::vector<Splitter> rows;
  for (const Term& group : groups_) {
    if (!group.isRow() && !group.isPlain()) {
      throw Unexplained{words_.say("badDimension", {label(), wording_.labelOf(group)})};
    }
    rows.push_back(group.isRow() ? byRows({group.path, group.id}) : byColumn(group.path, group.id));
  }
  if (namesSplitters()) {
    return rows;
  }
  std::vector<Splitter> columns;
  std::vector<Splitter> unlikely;
  for (const Place& place : places()) {
    const reader::Table& table = model_.tables[place.table];
    const bool isFact = place.path == aggregates_[0].path;
    if (!reader::identifyingColumns(table).empty() && !(isFact && countsRows())) {
      (isFact ? unlikely : rows).push_back(byRows(place));
    }
    for (const int id : table.columns) {
      if (const reader::Column& column = model_.columns[id]; isCategory(column, isFact)) {
        (column.isIdentifier && !isFact ? unlikely : columns).push_back(byColumn(place.path, id));
      }
    }
    const metric::ModelTable* governed = inquiry_.session.knowledge.library().model().find(table.name);
    if (governed == nullptr || table.columns.empty()) {
      continue;
    }
    std::string qualifiers = spell(place.path, {table.columns[0]})[0];
    qualifiers.resize(qualifiers.size() - schema::quoteIdentifier(model_.columns[table.columns[0]].name).size());
    for (const auto& [name, computed] : governed->computed) {
      rows.push_back({withRoles(name, place.path), {qualifiers + schema::quoteIdentifier(name)}});
    }
  }
  std::ranges::move(columns, std::back_inserter(rows));
  std::ranges::move(unlikely, std::back_inserter(rows));
  return rows;
}

}  // namespace coa::ask
