#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "metric/interchange/datasets.h"

namespace coa::metric::interchange {

// The names of one OSI model. Its expressions speak of datasets and fields, and coa's of tables and columns.
class OsiNames {
 public:
  struct Context {
    const Dataset* home = nullptr;  // The one that bare names belong to, if the document says.
    std::string alias;              // Another name for that one.
    bool ofRows = false;            // A condition or a field, where no name is a metric.
    bool ofField = false;           // Where a column stands over a field of the same name.
    bool exact = false;             // Written by coa: what is not a dataset's stays as it is.
  };

  Dataset& add(Dataset dataset);
  void addLink(const Dataset& from, const Dataset& to, const PlannedJoin& join);
  void addMetric(const std::string& name);

  const Dataset* find(const std::string& name) const;
  std::vector<std::string> names() const;

  // Also gives the datasets that it reads.
  std::string translate(const std::string& sql, const Context& context, std::set<std::string>& uses,
                        std::set<const Dataset*>& read) const;

 private:
  struct Link {
    const Dataset* from = nullptr;
    PlannedJoin join;
  };

  const std::string* metricNamed(const Reference& name, const Context& context) const;
  const Dataset* datasetOf(const Reference& name, const Context& context) const;
  const Dataset* onlyFact(const std::vector<const Dataset*>& candidates) const;
  const Dataset& ownerOf(const NamePart& name, const Context& context, const std::set<const Dataset*>& read) const;
  const Dataset& counted(const Context& context, const std::set<const Dataset*>& read) const;
  std::string pathTo(const Dataset& dataset, const std::set<const Dataset*>& read, std::set<std::string>& uses) const;

  std::deque<Dataset> datasets_;
  std::map<std::string, const Dataset*> byName_;
  std::map<std::string, const Dataset*> byFoldedName_;  // Of the dataset, and else of its table.
  std::multimap<const Dataset*, Link> linksTo_;
  std::multiset<schema::TableName> tables_;
  std::set<std::string> metrics_;
  std::map<std::string, std::string> metricsByFoldedName_;
};

}  // namespace coa::metric::interchange
