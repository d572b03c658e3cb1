#include "metric/interchange/dbt_metrics.h"
#include "metric/interchange/readers.h"

namespace coa::metric::interchange {
namespace {

// The users' form has a list under the plural, and MetricFlow's test form one object under the singular.
std::vector<Element> entriesOf(const Element& document, const std::string& singular) {
  std::vector<Element> entries = document[singular + "s"].items();
  if (document[singular]) {
    entries.push_back(document[singular]);
  }
  return entries;
}

bool hasSemanticModel(const Element& model) {
  const Element settings = model["semantic_model"];
  return settings.isMapping() ? isEnabled(settings) : settings.flag();
}

class DbtReader {
 public:
  explicit DbtReader(const Reading& reading)
      : report_(reading.plan.report), models_(reading), metrics_(models_, reading) {}

  void read(const Element& document) {
    document.expectKeys(
        {"version", "semantic_models", "semantic_model", "metrics", "metric", "models", "saved_queries", "saved_query"},
        report_);
    each("dataset", entriesOf(document, "semantic_model"), [&](const Element& element) {
      const DbtModel& model = models_.add(element, false);
      each("measure", element["measures"].items(),
           [&](const Element& measure) { metrics_.addMeasure(model, measure); });
    });
    each("dataset", document["models"].items(), [&](const Element& element) {
      if (!hasSemanticModel(element)) {
        throw Unsupported{element["time_spine"] ? "coa needs no time spine" : "it has no semantic model"};
      }
      const DbtModel& model = models_.add(element, true);
      each("metric", element["metrics"].items(), [&](const Element& metric) { metrics_.addMetric(metric, &model); });
    });
    each("metric", entriesOf(document, "metric"), [&](const Element& metric) { metrics_.addMetric(metric, nullptr); });
    for (const char* key : {"saved_queries", "saved_query"}) {
      for (const Element& query : document[key].items()) {
        report_.add({"saved query", query.label(), kNotImported, query.place(), "coa.create_metric_view() makes one"});
      }
    }
  }

  void finish() {
    models_.addJoins();
    metrics_.defineAll();
  }

 private:
  template <class Read>
  void each(const char* kind, const std::vector<Element>& elements, Read read) {
    for (const Element& element : elements) {
      report_.attempt(kind, element.label(), element.place(), [&] {
        if (!isEnabled(element)) {
          throw Unsupported{"it is disabled"};
        }
        read(element);
      });
    }
  }

  Report& report_;
  DbtModels models_;
  DbtMetrics metrics_;
};

}  // namespace

void readDbt(const std::vector<Element>& documents, const Reading& reading) {
  DbtReader reader(reading);
  for (const Element& document : documents) {
    reader.read(document);
  }
  reader.finish();
}

}  // namespace coa::metric::interchange
