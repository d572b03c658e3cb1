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

}  // namespace

void forEachTermRow(const VersionPointer& version, const sparql::Query& query, std::string_view text,
                    const std::function<void(const TermRow&)>& consume, bool reasoning) {
  const BoundPlan bound =
      planSparql(version, {.query = query, .text = text, .form = rewrite::ResultForm::Terms, .reasoning = reasoning});
  TermRow row(bound.plan->variables.size());
  const RowCallback decode = [&](const Datum* values, const bool* nulls) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] =
          nulls[2 * i] ? std::nullopt : std::optional(taggedTerm(textOf(values[2 * i]), textOf(values[2 * i + 1])));
    }
    consume(row);
  };
  bound.plan->statement.run(bound.parameters, callbackReceiver(decode));
}

}  // namespace coa::pg
