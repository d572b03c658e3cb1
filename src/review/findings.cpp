#include "review/findings.h"

#include <algorithm>

#include "ontology/hierarchy.h"

namespace coa::review {

Findings validate(const std::shared_ptr<const base::Version>& version, const Checks& checks, Database& database) {
  // Induction makes no cycle and no disjoint classes.
  const bool logic = checks.logic && ontology::Hierarchy::existsIn(*version);
  Findings findings;
  if (checks.mappings) {
    findBrokenMappings(version, checks.foreignTables, database, findings);
  }
  findBrokenMetrics(*version, checks.metrics, database, findings);
  const Outline outline = logic || checks.advice ? outlineOf(*version) : Outline();
  if (logic) {
    findUnsatisfiable(*version, outline, findings);
    findCycles(*version, findings);
  }
  if (checks.advice) {
    findBrokenDimensions(*version, database, findings);
    findDisconnected(*version, outline, findings);
    findMissingLabels(*version, outline, findings);
  }
  std::ranges::stable_partition(findings, &Finding::isError);
  return findings;
}

}  // namespace coa::review
