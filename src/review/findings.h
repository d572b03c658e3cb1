#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/version.h"
#include "review/database.h"
#include "review/outline.h"

// What coa.validate finds in a version.
namespace coa::review {

struct Finding {
  bool isError = false;  // Otherwise a warning, which does not keep a proposal from being accepted.
  std::string kind;
  std::string subject;
  std::string message;
};

using Findings = std::vector<Finding>;

struct Checks {
  bool logic = false;          // Unsatisfiable classes and cycles.
  bool mappings = false;       // Whether each runs.
  bool foreignTables = false;  // The same for those that need another server.
  bool advice = false;         // Broken dimensions, disconnected classes and missing labels.
  std::vector<std::string> metrics;
};

// The errors come first.
Findings validate(const std::shared_ptr<const base::Version>& version, const Checks& checks, Database& database);

void findUnsatisfiable(const base::Version& version, const Outline& outline, Findings& findings);
void findCycles(const base::Version& version, Findings& findings);
void findDisconnected(const base::Version& version, const Outline& outline, Findings& findings);
void findMissingLabels(const base::Version& version, const Outline& outline, Findings& findings);
void findBrokenMappings(const std::shared_ptr<const base::Version>& version, bool foreignTables, Database& database,
                        Findings& findings);
void findBrokenMetrics(const base::Version& version, const std::vector<std::string>& names, Database& database,
                       Findings& findings);
void findBrokenDimensions(const base::Version& version, Database& database, Findings& findings);

}  // namespace coa::review
