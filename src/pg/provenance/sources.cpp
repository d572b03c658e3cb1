// The source columns of terms and metrics, for coa.lineage and the provenance graph.

#include <algorithm>

#include "base/cancellation.h"
#include "mapping/entailment.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/role_limits.h"
#include "pg/catalog/version.h"
#include "pg/exec/metric_session.h"
#include "pg/exec/result_rows.h"
#include "pg/exec/sparql_planner.h"
#include "pg/exec/sql_parts.h"
#include "provenance/source_columns.h"

namespace coa::pg {
namespace {

// Notes what each SELECT in a metric reads.
class SelectNotingCatalog final : public LiveCatalog {
 public:
  explicit SelectNotingCatalog(provenance::SourceColumns& sources) : LiveCatalog(false), sources_(sources) {}

  schema::TablePtr query(const std::string& sql, const schema::ExposedColumns& exposed) override {
    inSandbox([&] {
      for (const auto& [table, columns] : partsOf(checkSql(sql, {.exposed = &exposed})).reads) {
        sources_.insert({table, ""});
        for (const std::string& column : columns) {
          sources_.insert({table, column});
        }
      }
    });
    return guarded_.query(sql, exposed);
  }

 private:
  provenance::SourceColumns& sources_;
  GuardedCatalog guarded_{false};
};

// One that no longer compiles, or whose SELECT the caller may not read, still has the tables that it was defined on.
provenance::SourceColumns knownSourcesOfMetric(const std::string& name, metric::Library& library) {
  provenance::SourceColumns sources;
  for (const schema::TableName& table : library.named(name).definition.tables) {
    sources.insert({table, ""});
  }
  try {
    SelectNotingCatalog catalog(sources);
    sources.merge(provenance::sourcesOfMetric(name, library, catalog));
  } catch (const base::Error&) {
    return sources;
  } catch (const ServerError& error) {
    // Only the sandbox, which has rolled back, raises these.
    if (ERRCODE_TO_CATEGORY(error.data()->sqlerrcode) != ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION) {
      throw;
    }
  }
  return sources;
}

void addSourceRows(const std::string& name, const provenance::SourceColumns& sources, ResultRows& rows) {
  for (const provenance::SourceColumn& source : sources) {
    rows.addTexts({name, source.table.schema, source.table.name,
                   source.column.empty() ? std::nullopt : std::optional(source.column)});
  }
}

// The source is a RuleIndex or an Entailment.
template <class Source>
mapping::Rules rulesOfTerm(const std::string& iri, Source& source) {
  mapping::Rules rules = source.ofClass(iri);
  std::ranges::copy(source.withPredicate(iri), std::back_inserter(rules));
  return rules;
}

}  // namespace

COA_FUNCTION(coa_term_sources) {
  ResultRows rows(fcinfo);
  const auto index = rulesOf(openVersion(optionalText(fcinfo, 0), AccessLevel::LimitedReader));
  const std::optional<std::string> term(optionalText(fcinfo, 1));
  mapping::Entailment* entailment = term ? index->entailment() : nullptr;
  const mapping::Rules rules = !term                   ? index->all()
                               : entailment != nullptr ? rulesOfTerm(*term, *entailment)
                                                       : rulesOfTerm(*term, *index);
  std::map<std::string, provenance::SourceColumns> sources;
  for (const mapping::Rule* rule : rules) {
    base::checkpoint();
    const bool isStored = rule->predicates != nullptr;
    if (!isStored && rule->predicate.map.source == mapping::TermMap::Source::Constant) {
      sources[term.value_or(mapping::termOf(*rule))].merge(provenance::sourcesOfRule(*rule));
    }
  }
  for (const auto& [iri, columns] : sources) {
    addSourceRows(iri, columns, rows);
  }
  return 0;
}

COA_FUNCTION(coa_metric_sources) {
  ResultRows rows(fcinfo);
  const VersionPointer version = withoutLimits(openVersion(optionalText(fcinfo, 0), AccessLevel::LimitedReader));
  const RoleScope asCaller(RoleScope::As::Caller);
  for (const std::string& name : textArray(fcinfo, 1)) {
    // The transaction's snapshot may hold one that has been dropped since.
    if (libraryOf(version).find(name) != nullptr) {
      addSourceRows(name, knownSourcesOfMetric(name, libraryOf(version)), rows);
    }
  }
  return 0;
}

}  // namespace coa::pg
