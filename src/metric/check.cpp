#include "metric/check.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "base/limits.h"
#include "metric/binder.h"
#include "metric/compiler.h"
#include "metric/row_translator.h"
#include "relational/printer.h"
#include "schema/quoting.h"
#include "text/suggestion.h"
#include "text/unicode.h"
#include "text/words.h"

namespace coa::metric {
namespace {

namespace rel = relational;

constexpr std::size_t kLongestMetricName = 63;  // It names a result column.

bool hasWords(const std::string& text) {
  return !std::ranges::all_of(text::splitPhrase(text).units, &text::Unit::isSymbol);
}

template <class Defined>
void checkWords(const Defined& definition, const std::string& kind) {
  if (definition.name == kMetricTime) {
    throw base::Error(sqlstate::kInvalidParameterValue, "the name metric_time is reserved");
  }
  if (definition.name.size() > kLongestMetricName) {
    throw base::Error(sqlstate::kNameTooLong, kind + " name is longer than 63 bytes");
  }
  if (!hasWords(definition.name)) {
    throw base::Error(sqlstate::kInvalidParameterValue, kind + " name must contain a letter or a digit");
  }
  if (definition.synonyms.size() > limits::kMetricSynonyms) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "a " + kind + " can have at most " + std::to_string(limits::kMetricSynonyms) + " synonyms");
  }
  for (const std::string& synonym : definition.synonyms) {
    if (text::countCharacters(synonym) > limits::kSynonymCharacters) {
      throw base::Error(sqlstate::kProgramLimitExceeded,
                        "a synonym is longer than " + std::to_string(limits::kSynonymCharacters) + " characters");
    }
    if (!hasWords(synonym)) {
      throw base::Error(sqlstate::kInvalidParameterValue, "synonym \"" + synonym + "\" has no letter or digit");
    }
  }
}

std::vector<base::Error> clashesOf(const Definition& definition, const base::Version& version) {
  std::vector<std::string> phrases = definition.synonyms;
  phrases.insert(phrases.begin(), definition.name);
  std::vector<base::Error> clashes;
  std::set<std::pair<std::string, std::string>> reported;
  for (const std::string& phrase : phrases) {
    for (const std::string& mention : wordMentions(phrase)) {
      for (const base::Item& other : version.itemsMentioning(base::item_kind::kMetric, mention)) {
        if (other.name != definition.name && reported.emplace(phrase, other.name).second) {
          clashes.push_back(
              base::Error(sqlstate::kDuplicateObject, "\"" + phrase + "\" also names metric \"" + other.name + "\"")
                  .withDetail("A question with these words is answered with a choice between the two."));
        }
      }
    }
  }
  return clashes;
}

Nature natureOfOperation(const rel::Expr& operation, Nature left, Nature right) {
  if ((operation.text == "+" || operation.text == "-") && addsUp(left) && addsUp(right)) {
    return std::max({left, right, Nature::Count});
  }
  // A change of unit.
  const bool scaled = (operation.text == "*" || operation.text == "/") && rel::isConstant(operation.arguments[1]);
  return !scaled ? Nature::Other : std::max(left, Nature::Sum);
}

Nature natureOf(const rel::ExprPtr& formula, const Measures& measures) {
  base::checkpoint();
  const rel::Exprs& arguments = formula->arguments;
  if (formula->kind == rel::ExprKind::Column) {
    const Measure& measure = **std::ranges::find(measures, formula->id, &Measure::id);
    const bool isOfAllRows = measure.windows.empty() && !measure.snapshot && !measure.totalWithin;
    return isOfAllRows ? measure.nature : std::max(measure.nature, Nature::Count);
  }
  if (formula->kind == rel::ExprKind::Operator && arguments.size() == 2) {
    return natureOfOperation(*formula, natureOf(arguments[0], measures), natureOf(arguments[1], measures));
  }
  const bool dressed = formula->kind == rel::ExprKind::Cast || formula->kind == rel::ExprKind::Coalesce ||
                       (formula->kind == rel::ExprKind::Function && formula->text == "pg_catalog.round");
  return dressed && !arguments.empty() && std::all_of(arguments.begin() + 1, arguments.end(), rel::isConstant)
             ? natureOf(arguments[0], measures)
             : Nature::Other;
}

std::string kindOf(const Metric& metric, const Definition& definition, const rel::ExprPtr& formula,
                   const Measures& measures) {
  const auto some = [&](const auto& has) { return std::ranges::any_of(measures, has); };
  const auto hasWindow = [&](Window::Kind kind) {
    return some([&](const Measure* measure) { return std::ranges::count(measure->windows, kind, &Window::kind) > 0; });
  };
  const bool isOneAggregate = measures.size() == 1 && definition.metrics.empty();
  const bool isFiltered = !measures[0]->conditions.empty() || measures[0]->aggregate->kind == rel::ExprKind::Filtered;
  const std::vector<std::pair<bool, const char*>> kinds = {
      {metric.isSelect, "select"},
      {some([](const Measure* measure) { return measure->conversion.has_value(); }), "conversion"},
      {hasWindow(Window::Kind::Previous) || hasWindow(Window::Kind::AtStart), "period_over_period"},
      {some([](const Measure* measure) { return measure->totalWithin.has_value(); }), "share"},
      {hasWindow(Window::Kind::Rolling), "rolling"},
      {hasWindow(Window::Kind::ToDate), "to_date"},
      {hasWindow(Window::Kind::Cumulative), "cumulative"},
      {some([](const Measure* measure) { return measure->snapshot.has_value(); }), "semi_additive"},
      {measures.size() > 1 && formula->kind == rel::ExprKind::Operator && formula->text == "/", "ratio"},
      {isFiltered && (isOneAggregate || formula->kind == rel::ExprKind::Column), "filtered"},
      {isOneAggregate, "simple"},
      {true, "derived"}};
  return std::ranges::find(kinds, true, &std::pair<bool, const char*>::first)->second;
}

std::string classIri(const std::string& given, const base::Version& version) {
  const std::string vocabulary = version.info().vocabularyIri();
  const bool isBracketed = given.starts_with('<') && given.ends_with('>');
  for (const std::string& iri : {isBracketed ? given.substr(1, given.size() - 2) : given,
                                 vocabulary + given.substr(given.starts_with(':') ? 1 : 0)}) {
    if (version.definition(base::item_kind::kClass, iri)) {
      return iri;
    }
  }
  std::vector<std::string> known = version.names(base::item_kind::kClass);
  for (std::string& iri : known) {
    iri.erase(0, iri.starts_with(vocabulary) ? vocabulary.size() : 0);
  }
  throw base::Error(sqlstate::kUndefinedObject, "class \"" + given + "\" does not exist")
      .withHint(text::suggestion(given, known, "The view coa.classes lists them."));
}

void relax(Context& context) {
  context.isCheck = true;
  context.needsParameters = false;
}

}  // namespace

Checker::Checker(const base::Version& version, schema::Catalog& catalog, base::SqlRunner& runner)
    : library_(version), catalog_(catalog), runner_(runner) {
  if (version.info().number == 0) {
    throw base::Error(sqlstate::kObjectNotInPrerequisiteState,
                      "nothing is published in namespace \"" + version.info().namespaceName + "\" yet")
        .withHint("Call coa.quickstart(schema), or coa.accept(coa.induce()) after a scan.");
  }
}

void Checker::propose(const Definition& definition) {
  checkWords(definition, "metric");
  library_.propose(definition);
}

void Checker::propose(const ComputedDimension& dimension) {
  checkWords(dimension, "dimension");
  const ModelTable* table = library_.model().find(dimension.table);
  if (table == nullptr) {
    throw base::Error(sqlstate::kUndefinedTable, "table " + schema::quoteTable(dimension.table) + " is not published");
  }
  if (table->columns.contains(dimension.name)) {
    throw base::Error(sqlstate::kDuplicateColumn, "table " + schema::quoteTable(dimension.table) +
                                                      " already has a column \"" + dimension.name + "\"");
  }
  library_.propose(dimension);
}

// Binds a proposed metric, has the server check its SQL, and completes its definition.
Definition Checker::complete(Definition definition) {
  Query query{.metrics = {definition.name}};
  Context context(query, library_, catalog_);
  relax(context);
  const Request request;
  Binder binder(context, request);
  const Metric& metric = library_.named(definition.name);
  const rel::ExprPtr formula = binder.bind(metric);
  const Measures measures = binder.measuresOf({formula});

  std::set<schema::TableName> homes;
  for (const Measure* measure : measures) {
    if (const ModelTable* home = measure->source->root().table) {
      homes.insert(home->name);
    }
  }
  definition.tables.assign(homes.begin(), homes.end());
  definition.joined.clear();
  std::ranges::set_difference(context.named.tables, homes, std::back_inserter(definition.joined));
  definition.metrics.assign(context.named.metrics.begin(), context.named.metrics.end());
  definition.dimensions.assign(context.named.dimensions.begin(), context.named.dimensions.end());
  definition.nature = natureOf(formula, measures);
  definition.kind = kindOf(metric, definition, formula, measures);
  for (std::string& name : definition.classes) {
    name = classIri(name, library_.version());
  }
  for (const auto& [name, value] : definition.parameters) {
    if (!context.parameters.contains(name)) {
      throw base::Error(sqlstate::kUndefinedParameter, "metric \"" + definition.name + "\" has no parameter :" + name);
    }
  }

  if (std::ranges::any_of(measures, [](const Measure* measure) { return !measure->windows.empty(); }) &&
      std::ranges::all_of(measures, [](const Measure* measure) { return measure->time || !measure->ofSelect; })) {
    query.dimensions = {std::string(kMetricTime)};
  }
  Context trial(query, library_, catalog_);
  relax(trial);
  runner_.describe(rel::printSql(compile(trial).relation));
  return definition;
}

Definition Checker::check(const std::string& metric) {
  Definition definition = complete(library_.named(metric).definition);
  std::ranges::move(clashesOf(definition, library_.version()), std::back_inserter(warnings_));
  add(toItem(definition));
  return definition;
}

void Checker::check(const schema::TableName& table, const std::string& dimension) {
  const Query query;
  Context context(query, library_, catalog_);
  relax(context);
  const ModelTable& home = *library_.model().find(table);
  Source source(context, home);
  const sqltext::Node name{.kind = sqltext::NodeKind::Name, .name = {dimension}};
  std::vector<rel::Output> keys = {
      {0, dimension, RowTranslator(context, source, nullptr).single(context.term(name, context.scope()))}};
  rel::Select select = source.open(keys, {}, {}).select;
  select.outputs = keys;
  select.distinct = true;  // So its type must be one that can be grouped.
  runner_.describe(rel::printSql(rel::makeRelation(std::move(select))));
  ComputedDimension checked = home.computed.at(dimension);
  checked.metrics.assign(context.named.metrics.begin(), context.named.metrics.end());
  checked.dimensions.assign(context.named.dimensions.begin(), context.named.dimensions.end());
  add(toItem(checked));
}

void Checker::add(base::Item item) {
  const auto [place, isNew] = places_.try_emplace({item.kind, item.name}, items_.size());
  (isNew ? items_.emplace_back() : items_[place->second]) = std::move(item);
}

void Checker::checkDependents() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t i = 0; i < items_.size(); ++i) {
    const std::string mention =
        items_[i].kind == base::item_kind::kMetric ? metricMention(items_[i].name) : dimensionMention(items_[i].name);
    for (const std::string_view kind : {base::item_kind::kMetric, base::item_kind::kDimension}) {
      for (const base::Item& user : library_.version().itemsMentioning(kind, mention)) {
        if (!places_.contains({user.kind, user.name})) {
          checkAgain(user);
        }
      }
    }
  }
}

void Checker::checkAgain(const base::Item& item) {
  try {
    if (item.kind == base::item_kind::kMetric) {
      add(toItem(complete(definitionFrom(item.name, item.definition))));
    } else {
      const ComputedDimension dimension = dimensionFrom(item.definition);
      if (library_.model().find(dimension.table) != nullptr) {
        check(dimension.table, dimension.name);
      }
    }
  } catch (const base::Error& error) {
    const std::string name = item.kind == base::item_kind::kMetric ? "\"" + item.name + "\"" : item.name;
    throw base::Error(error.sqlState(), "the new definition would break " + item.kind + " " + name)
        .withDetail("It would fail with: " + error.message() + ".");
  }
}

}  // namespace coa::metric
