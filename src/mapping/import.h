#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/version.h"
#include "mapping/r2rml.h"

namespace coa::mapping {

struct SourceTable {
  schema::TableName name;
  std::vector<std::string> columns;
};

// The database, as the importing role sees it. A refusal is a base::Error.
class SqlSource {
 public:
  virtual ~SqlSource() = default;

  // The parts are exact: a table, with its schema and database in front where they were given.
  virtual std::optional<SourceTable> findTable(const std::vector<std::string>& parts) = 0;
  virtual SqlQuery describeQuery(const std::string& sql) = 0;
};

struct ImportOptions {
  std::string format = "turtle";
  std::string base;      // Of the relative IRIs that rows give. Empty: the document's, else the namespace's.
  bool replace = false;  // Whether the maps of earlier imports go.
};

struct MappingChange {
  std::vector<TriplesMap> maps;
  std::vector<std::string> removals;
  std::vector<base::Error> warnings;
};

// What an R2RML document changes in a version. An invalid one is an error that names the triples map and the line.
MappingChange importMapping(std::string_view document, const ImportOptions& options, const base::Version& version,
                            SqlSource& source);

// The change as the catalog publishes it: two JSON arrays.
std::string upsertsJson(const MappingChange& change);
std::string removalsJson(const MappingChange& change);

}  // namespace coa::mapping
