#include "metric/check.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "base/limits.h"
#include "metric/compiler.h"
#include "relational/printer.h"
#include "text/unicode.h"
#include "text/words.h"

namespace coa::metric {
namespace {

namespace rel = relational;

constexpr std::size_t kLongestMetricName = 63;  // It names a result column.

bool hasWords(const std::string& text) {
  return !std::ranges::all_of(text::splitPhrase(text).units, &text::Unit::isSymbol);
}

void checkWords(const Definition& definition) {
  if (definition.name.size() > kLongestMetricName) {
    throw base::Error(sqlstate::kNameTooLong, "metric name is longer than 63 bytes");
  }
  if (!hasWords(definition.name)) {
    throw base::Error(sqlstate::kInvalidParameterValue, "metric name must contain a letter or a digit");
  }
  if (definition.synonyms.size() > limits::kMetricSynonyms) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "a metric can have at most " + std::to_string(limits::kMetricSynonyms) + " synonyms");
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

bool isAdditive(Nature nature) { return nature <= Nature::Sum; }

Nature natureOfOperation(const rel::Expr& operation, Nature left, Nature right) {
  if ((operation.text == "+" || operation.text == "-") && isAdditive(left) && isAdditive(right)) {
    return std::max({left, right, Nature::Count});
  }
  // A change of unit.
  const bool scaled = (operation.text == "*" || operation.text == "/") && rel::isConstant(operation.arguments[1]);
  return !scaled ? Nature::Other : std::max(left, Nature::Sum);
}

Nature natureOf(const rel::ExprPtr& formula, const std::vector<Fact>& facts) {
  base::checkpoint();
  const rel::Exprs& arguments = formula->arguments;
  if (formula->kind == rel::ExprKind::Column) {
    for (const Fact& fact : facts) {
      if (const auto found = std::ranges::find(fact.measures, formula->id, &Measure::id);
          found != fact.measures.end()) {
        return found->nature;
      }
    }
  }
  if (formula->kind == rel::ExprKind::Operator && arguments.size() == 2) {
    return natureOfOperation(*formula, natureOf(arguments[0], facts), natureOf(arguments[1], facts));
  }
  const bool dressed = formula->kind == rel::ExprKind::Cast || formula->kind == rel::ExprKind::Coalesce ||
                       (formula->kind == rel::ExprKind::Function && formula->text == "pg_catalog.round");
  return dressed && !arguments.empty() && std::all_of(arguments.begin() + 1, arguments.end(), rel::isConstant)
             ? natureOf(arguments[0], facts)
             : Nature::Other;
}

// Binds a proposed metric, has the server check its SQL, and completes its definition.
Definition complete(Definition definition, Library& library, schema::Catalog& catalog, base::SqlRunner& runner) {
  Binder binder(library, catalog, std::nullopt);
  const BoundMetric bound = binder.bind(definition.name);
  runner.describe(rel::printSql(plan(binder, {bound})));
  definition.tables.assign(bound.tables.begin(), bound.tables.end());
  definition.metrics = bound.metrics;
  definition.nature = natureOf(bound.formula, binder.facts());
  return definition;
}

}  // namespace

CheckedChange checkDefinition(const Definition& definition, const base::Version& version, schema::Catalog& catalog,
                              base::SqlRunner& runner) {
  checkWords(definition);
  if (version.info().number == 0) {
    throw base::Error(sqlstate::kObjectNotInPrerequisiteState,
                      "nothing is published in namespace \"" + version.info().namespaceName + "\" yet")
        .withHint("Call coa.quickstart(schema), or coa.accept(coa.induce()) after a scan.");
  }
  Library library(version);
  library.propose(definition);
  CheckedChange change{{complete(definition, library, catalog, runner)}, clashesOf(definition, version)};
  std::set<std::string> seen = {definition.name};
  for (std::size_t i = 0; i < change.definitions.size(); ++i) {
    const std::string mention = metricMention(change.definitions[i].name);
    for (const base::Item& user : version.itemsMentioning(base::item_kind::kMetric, mention)) {
      if (!seen.insert(user.name).second) {
        continue;
      }
      try {
        change.definitions.push_back(complete(definitionFrom(user.name, user.definition), library, catalog, runner));
      } catch (const base::Error& error) {
        throw base::Error(error.sqlState(), "the new definition would break metric \"" + user.name + "\"")
            .withDetail("It would fail with: " + error.message() + ".");
      }
    }
  }
  return change;
}

}  // namespace coa::metric
