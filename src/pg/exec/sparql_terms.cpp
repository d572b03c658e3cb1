#include "pg/exec/sparql_terms.h"

#include "pg/bridge/datum.h"
#include "pg/exec/receivers.h"
#include "pg/exec/sparql_planner.h"

namespace coa::pg {
namespace {

rdf::Term taggedTerm(std::string_view text, std::string_view tag) {
  if (tag == "<" || tag == "_") {
    return tag == "<" ? rdf::Term::iri(text) : rdf::Term::blank(std::string(text));
  }
  return tag.starts_with('@') ? rdf::Term::tagged(std::string(text), std::string(tag.substr(1)))
                              : rdf::Term::literal(std::string(text), tag);
}

void runForTerms(const SavedStatement& statement, const std::vector<std::string>& parameters, std::size_t terms,
                 const std::function<void(const TermRow&)>& consume) {
  TermRow row(terms);
  const RowCallback decode = [&](const Datum* values, const bool* nulls) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] =
          nulls[2 * i] ? std::nullopt : std::optional(taggedTerm(textOf(values[2 * i]), textOf(values[2 * i + 1])));
    }
    consume(row);
  };
  statement.run(parameters, callbackReceiver(decode));
}

}  // namespace

void forEachTermRow(const VersionPointer& version, const sparql::Query& query, std::string_view text,
                    const std::function<void(const TermRow&)>& consume, bool reasoning) {
  const BoundPlan bound =
      planSparql(version, {.query = query, .text = text, .form = rewrite::ResultForm::Terms, .reasoning = reasoning});
  runForTerms(bound.plan->statement, bound.parameters, bound.plan->variables.size(), consume);
}

void forEachTermRow(const std::string& sql, std::size_t terms, const std::function<void(const TermRow&)>& consume) {
  runForTerms(SavedStatement(sql, {}), {}, terms, consume);
}

}  // namespace coa::pg
