#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "metric/interchange/dbt_models.h"

namespace coa::metric::interchange {

// dbt's metrics in coa's metric language.
class DbtMetrics {
 public:
  DbtMetrics(const DbtModels& models, const Reading& reading) : models_(models), reading_(reading) {}

  void addMeasure(const DbtModel& model, const Element& measure);
  // `model` is the one that it is written in, if any.
  void addMetric(const Element& metric, const DbtModel* model);
  // Once all are added.
  void defineAll();

 private:
  using Filters = std::vector<Element>;

  struct Entry {
    Element element;
    const DbtModel* model = nullptr;
    std::string type;

    // The newer form has no type_params, and keeps them on the metric.
    Element parameters() const { return element["type_params"].orElse(element); }
  };

  // One aggregate, with the conditions and the time column of its rows.
  struct Aggregate {
    const DbtModel* model = nullptr;
    std::string sql;
    std::vector<std::string> conditions;
    std::optional<std::string> time;
    std::optional<std::string> period;  // The time, cut to its declared grain.
    Element settings;                   // Where fill_nulls_with and join_to_timespine are.

    std::string alone() const;
  };

  void define(const Entry& entry, Planned& planned);
  const Entry& metricAt(const Element& input) const;
  Aggregate aggregateOf(const Element& input, bool isMeasure, const Filters& filters);
  Aggregate ofSimple(const Entry& entry, Filters filters);
  Aggregate ofMeasure(const DbtMeasure& given, const Element& settings, const Filters& filters);
  std::string timeOf(const DbtModel& model, const Element& name);
  std::string periodOf(const DbtModel& model, const Element& name);
  std::string conversionOf(const Entry& entry, const Filters& filters);
  std::string formulaOf(const Entry& entry, Filters filters);
  std::string inputOf(const Element& input, Filters filters);
  std::string writtenOut(const Entry& entry, const Filters& filters);

  const DbtModels& models_;
  const Reading& reading_;
  std::map<std::string, DbtMeasure> measures_;
  std::map<std::string, Entry> metrics_;
  std::set<std::string> usedMeasures_;
  std::set<std::string> uses_;  // Of the metric that is being defined.
  int depth_ = 0;
};

}  // namespace coa::metric::interchange
