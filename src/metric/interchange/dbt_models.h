#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "metric/interchange/readers.h"

namespace coa::metric::interchange {

struct DbtEntity {
  std::string type;
  std::string expression;
  Place place;

  bool isKey() const { return type == "primary" || type == "unique"; }
};

struct DbtDimension {
  std::string grain;  // Of a time dimension.
  bool partition = false;
};

struct DbtModel {
  Dataset dataset;
  Element element;
  std::optional<std::string> timeDimension;
  std::optional<std::string> primaryEntity;  // A name for its own rows, with no column.
  std::map<std::string, DbtEntity> entities;
  std::map<std::string, DbtDimension> dimensions;
  bool hasValidity = false;  // A slowly changing dimension.

  std::string entityColumn(const std::string& entity) const;
};

struct DbtMeasure {
  const DbtModel* model = nullptr;
  Element element;
  Element name;
  Element expression;

  static DbtMeasure at(const DbtModel* model, const Element& element) {
    return {model, element, element["name"], element["expr"]};
  }
};

// The semantic models of a project, and the joins that their shared entities imply.
class DbtModels {
 public:
  explicit DbtModels(const Reading& reading) : reading_(reading) {}

  // An entry of semantic_models, or one of models that has a semantic model.
  const DbtModel& add(const Element& element, bool onModel);
  // Once all are added.
  void addJoins();

  const DbtModel& named(const Element& name) const;
  // The models that one with this entity can join to.
  std::vector<const DbtModel*> ownersOf(const std::string& entity) const;

 private:
  void addEntity(DbtModel& model, const Element& entity, const std::optional<std::string>& column);
  void addDimension(DbtModel& model, const Element& dimension, const Element& column);
  void addColumn(DbtModel& model, const Element& column);

  const Reading& reading_;
  std::deque<DbtModel> models_;
  std::map<std::string, const DbtModel*> byName_;
  std::multimap<std::string, const DbtModel*> owners_;
};

template <class Map>
std::vector<std::string> keysOf(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) {
    keys.push_back(entry.first);
  }
  return keys;
}

PlannedJoin joinOf(const DbtModel& from, const std::string& entity, const DbtModel& to);
// Its description, label and the synonyms of its meta.
Words dbtWordsOf(const Element& element);
// dbt's names are the same in any case.
std::string dbtName(const Element& element);
// Throws Unsupported if there is any.
std::string withoutJinja(std::string sql);
bool isEnabled(const Element& element);
std::string dbtGrain(const Element& grain);

}  // namespace coa::metric::interchange
