// coa.traverse.

#include <algorithm>
#include <array>
#include <utility>

#include "ask/graph/walk.h"
#include "ask/limits.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/version.h"
#include "pg/exec/caps.h"
#include "pg/exec/question_session.h"
#include "pg/exec/result_rows.h"

namespace coa::pg {
namespace {

int depthOfWalk(FunctionCallInfo fcinfo) {
  const int depth = PG_ARGISNULL(1) ? 1 : PG_GETARG_INT32(1);
  if (depth < 1 || depth > limits::kWalkDepth) {
    throw base::Error(sqlstate::kInvalidParameterValue,
                      "depth must be from 1 to " + std::to_string(limits::kWalkDepth));
  }
  return depth;
}

void addRelationship(ResultRows& result, const ask::Graph& graph, const ask::Relationship& link) {
  const ask::Entity& subject = graph.entities[link.subject];
  const ask::Entity& object = graph.entities[link.object];
  result.add([&] {
    return std::to_array<OptionalDatum>({Int32GetDatum(link.depth), textDatum(subject.iri), textDatum(subject.label),
                                         textUnlessEmpty(subject.type), textDatum(link.predicate),
                                         textDatum(link.label), textDatum(object.iri), textDatum(object.label),
                                         textUnlessEmpty(object.type), BoolGetDatum(link.truncated)});
  });
}

}  // namespace

COA_FUNCTION(coa_traverse) {
  ResultRows result(fcinfo);
  const std::string_view written = requiredText(fcinfo, 0, "iri");
  const ask::WalkOptions options = ask::parseWalkOptions(optionalJson(fcinfo, 3).value_or("null"));
  const VersionPointer version = openVersion(optionalText(fcinfo, 4), AccessLevel::Reader);
  // The walk is cut short at the cap on rows, and says so.
  Caps caps = limitsOf(*version).caps;
  const ask::Reach reach{depthOfWalk(fcinfo), ask::directionNamed(optionalText(fcinfo, 2).value_or("both")),
                         options.fanOut,
                         std::min<std::size_t>(options.maxEdges, std::exchange(caps.rows, {}).value_or(INT64_MAX))};
  const QuestionSession call(version, {});
  const ask::TimeLimit limit(options.timeoutMilliseconds, std::nullopt);
  ask::Neighbourhood neighbourhood(call.session(), limit);
  const std::string bareTerm = version->info().vocabularyIri() + std::string(written);
  const std::string iri = neighbourhood.isTerm(bareTerm) ? bareTerm : ask::expandIri(written, version->info());
  if (iri.starts_with(version->info().vocabularyIri())) {
    neighbourhood.checkTerm(iri);
  }
  ask::Graph graph;
  withinCaps(caps, [&] { graph = ask::walk(neighbourhood, {iri}, reach); });
  if (graph.outOfTime) {
    report(WARNING,
           base::Error("01000", "the walk was cut short after " + std::to_string(options.timeoutMilliseconds) + " ms")
               .withHint("Raise the option \"timeout_ms\", or lower the depth."));
  }
  if (graph.entities.empty() && !graph.outOfTime) {
    report(NOTICE,
           base::Error("00000", "<" + iri + "> does not exist, or you may not read it")
               .withHint("Give a row by its IRI, as coa.sparql and coa.mentions return it, and not by its name."));
  }
  for (const ask::Relationship& link : graph.relationships) {
    addRelationship(result, graph, link);
  }
  return 0;
}

}  // namespace coa::pg
