// Tries each triples map and each metric on the live database.

#include <algorithm>

#include "base/cancellation.h"
#include "mapping/rules.h"
#include "metric/check.h"
#include "review/findings.h"
#include "review/reads.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::review {
namespace {

Finding findingOf(const base::Error& error, Fault fault, const std::string& kind, const std::string& subject,
                  const std::string& title) {
  if (fault == Fault::Broken) {
    return {true, kind, subject, title + " does not run: " + error.message() + "."};
  }
  return {false, fault == Fault::Unreachable ? "unreachable_source" : "not_checked", subject,
          title + " could not be tried: " + error.message() + "."};
}

struct MapTrial {
  Reads reads;
  mapping::RuleTable table;
};

std::optional<base::Error> firstMissing(const Reads& reads, Database& database) {
  for (const ColumnRead& read : reads) {
    if (read.column.empty() && !database.find(read.table)) {
      return base::Error(sqlstate::kUndefinedTable, "table " + schema::quoteTable(read.table) + " does not exist");
    }
    if (!read.column.empty() && !database.hasColumn(read.table, read.column)) {
      return base::Error(sqlstate::kUndefinedColumn, "column " + schema::quoteIdentifier(read.column) + " of table " +
                                                         schema::quoteTable(read.table) + " does not exist");
    }
  }
  return std::nullopt;
}

std::string trialSql(const MapTrial& trial) {
  const mapping::SqlQuery* query = trial.table.query.get();
  if (query != nullptr && !query->text.empty()) {
    return "SELECT * FROM (" + query->text + "\n) AS mapped";
  }
  std::vector<std::string> values;
  for (const ColumnRead& read : trial.reads) {
    if (read.table == trial.table.name && !read.column.empty()) {
      values.push_back(schema::quoteIdentifier(read.column));
    }
  }
  for (const mapping::SqlFragment& filter :
       query != nullptr ? query->conditions : std::vector<mapping::SqlFragment>()) {
    std::string condition = filter.pieces.at(0);
    for (std::size_t i = 0; i < filter.columns.size(); ++i) {
      condition += schema::quoteIdentifier(filter.columns[i].name) + filter.pieces.at(i + 1);
    }
    values.push_back("(" + condition + ") IS TRUE");
  }
  return "SELECT " + text::joinWords(values, ", ") + " FROM " + schema::quoteTable(trial.table.name);
}

class MappingTrials {
 public:
  MappingTrials(bool foreignTables, Database& database, Findings& findings)
      : foreignTables_(foreignTables), database_(database), findings_(findings) {}

  void run(const std::string& map, const MapTrial& trial) {
    const auto add = [&](const base::Error& error, Fault fault) {
      findings_.push_back(findingOf(error, fault, "broken_mapping", map, "The mapping " + titleOf(map, trial)));
    };
    if (const std::optional<base::Error> missing = firstMissing(trial.reads, database_)) {
      add(*missing, Fault::Broken);
      return;
    }
    const mapping::RuleTable& table = trial.table;
    Source source{.isPlainTable = !table.query};
    for (const schema::TableName& name : table.query ? table.query->tables : std::vector{table.name}) {
      const Source part = database_.find(name).value_or(Source());
      source = {source.isPlainTable && part.isPlainTable, std::max(source.server, part.server)};
    }
    const bool isForeign = !source.server.empty();
    if (source.isPlainTable || (isForeign && !foreignTables_)) {
      return;
    }
    // Only a row that is asked for makes a wrapper send its query. Of a query of the user's, one row may take long.
    const std::string limit = isForeign && !table.name.name.empty() ? " LIMIT 1" : " LIMIT 0";
    const auto down = unreachable_.find(source.server);
    const std::optional<base::Error> error =
        down != unreachable_.end() ? down->second
                                   : database_.attempt([&] { database_.runner().run(trialSql(trial) + limit); });
    if (error) {
      const Fault fault = faultOf(*error, isForeign);
      if (fault == Fault::Unreachable && isForeign && !table.name.name.empty()) {
        unreachable_.emplace(source.server, *error);
      }
      add(*error, fault);
    }
  }

 private:
  static std::string titleOf(const std::string& map, const MapTrial& trial) {
    const std::string name = localNameOf(map.substr(0, map.find('>')));
    return trial.table.name.name.empty() ? map : name + " over " + schema::quoteTable(trial.table.name);
  }

  bool foreignTables_;
  Database& database_;
  Findings& findings_;
  std::map<std::string, base::Error> unreachable_;  // By server, so that each is waited for once.
};

}  // namespace

void findBrokenMappings(const std::shared_ptr<const base::Version>& version, bool foreignTables, Database& database,
                        Findings& findings) {
  MappingTrials trials(foreignTables, database, findings);
  const auto tryMap = [&](const mapping::Rules& rules) {
    MapTrial trial{{}, rules.front()->tables[0]};
    std::ranges::for_each(rules, [&](const mapping::Rule* rule) { addReads(*rule, trial.reads); });
    trials.run(rules.front()->origin, trial);
  };
  try {
    forEachMap(version, tryMap);
  } catch (const base::Error& error) {
    findings.push_back(findingOf(error, Fault::Broken, "broken_mapping", "mapping", "The mapping"));
  }
}

void findBrokenMetrics(const base::Version& version, const std::vector<std::string>& names, Database& database,
                       Findings& findings) {
  if (names.empty()) {
    return;
  }
  metric::Checker checker(version, database.catalog(), database.runner());
  for (const std::string& name : names) {
    const auto check = [&] { checker.check(name); };
    if (const std::optional<base::Error> error = database.attempt(check)) {
      findings.push_back(findingOf(*error, faultOf(*error, false), "broken_metric", name, "Metric \"" + name + "\""));
    }
  }
}

void findBrokenDimensions(const base::Version& version, Database& database, Findings& findings) {
  const std::vector<base::Item> items = version.items(base::item_kind::kDimension);
  if (items.empty()) {
    return;
  }
  metric::Checker checker(version, database.catalog(), database.runner());
  for (const base::Item& item : items) {
    const metric::ComputedDimension dimension = metric::dimensionFrom(item.definition);
    const auto check = [&] {
      checker.propose(dimension);
      checker.check(dimension.table, dimension.name);
    };
    if (const std::optional<base::Error> error = database.attempt(check)) {
      const std::string name = schema::quoteTable(dimension.table) + '.' + schema::quoteIdentifier(dimension.name);
      findings.push_back(findingOf(*error, faultOf(*error, false), "broken_dimension", name, "Dimension " + name));
      findings.back().isError = false;  // A metric that needs it has an error of its own.
    }
  }
}

}  // namespace coa::review
