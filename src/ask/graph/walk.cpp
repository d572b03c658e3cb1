#include "ask/graph/walk.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "rdf/iri.h"
#include "rdf/vocabulary.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

class Walker {
 public:
  Walker(Neighbourhood& neighbourhood, const Reach& reach) : neighbourhood_(neighbourhood), reach_(reach) {}

  Graph from(const std::vector<std::string>& starts) && {
    try {
      std::vector<std::string> frontier = meet(starts, 0);
      for (int depth = 1; depth <= reach_.depth && !frontier.empty() && !isFull_; ++depth) {
        frontier = advance(frontier, depth);
      }
    } catch (const OutOfTime&) {
      graph_.outOfTime = graph_.truncated = true;
    }
    if ((isFull_ || graph_.outOfTime) && !graph_.relationships.empty()) {
      graph_.relationships.back().truncated = true;
    }
    return std::move(graph_);
  }

 private:
  using Triple = std::tuple<std::string, std::string, std::string>;

  struct Found {
    Triple triple;
    const Fan* fan;
    bool truncated;
  };

  // Returns those that are new.
  std::vector<std::string> meet(const std::vector<std::string>& iris, int depth) {
    std::vector<std::string> unseen;
    std::ranges::copy_if(iris, std::back_inserter(unseen),
                         [&](const std::string& iri) { return met_.insert(iri).second; });
    std::vector<std::string> added;
    for (Entity& entity : neighbourhood_.describe(unseen)) {
      entity.depth = depth;
      places_[entity.iri] = graph_.entities.size();
      added.push_back(graph_.entities.emplace_back(std::move(entity)).iri);
    }
    return added;
  }

  std::vector<std::string> advance(const std::vector<std::string>& frontier, int depth) {
    // The one more than is wanted tells whether there are more.
    std::vector<Fan> fans = neighbourhood_.around(frontier, reach_.direction, reach_.fanOut + 1);
    // Small fans first, so that a row's parents are not crowded out by another's children.
    std::ranges::stable_sort(fans, {}, [&](const Fan& fan) { return std::pair(fan.to.size(), places_.at(fan.from)); });
    std::vector<Found> found;
    std::vector<std::string> reached;
    for (Fan& fan : fans) {
      std::ranges::sort(fan.to, {},
                        [](const std::string& iri) { return std::pair(iri.size(), std::string_view(iri)); });
      const bool isCut = fan.to.size() > reach_.fanOut;
      fan.to.resize(std::min(fan.to.size(), reach_.fanOut));
      for (const std::string& to : fan.to) {
        Triple triple(fan.isOutward ? fan.from : to, fan.predicate, fan.isOutward ? to : fan.from);
        if (!seen_.insert(triple).second) {
          continue;
        }
        isFull_ = graph_.relationships.size() + found.size() == reach_.mostRelationships;
        if (!isFull_) {
          found.push_back({std::move(triple), &fan, isCut});
          reached.push_back(to);
        }
      }
      graph_.truncated |= isCut || isFull_;
    }
    std::vector<std::string> next = meet(reached, depth);
    for (const auto& [triple, fan, truncated] : found) {
      const auto& [subject, predicate, object] = triple;
      if (places_.contains(subject) && places_.contains(object)) {
        graph_.relationships.push_back(
            {places_.at(subject), predicate, fan->label, places_.at(object), depth, truncated});
      }
    }
    return next;
  }

  Neighbourhood& neighbourhood_;
  const Reach& reach_;
  Graph graph_;
  std::set<std::string> met_;
  std::map<std::string, std::size_t> places_;
  std::set<Triple> seen_;
  bool isFull_ = false;
};

}  // namespace

Graph walk(Neighbourhood& neighbourhood, const std::vector<std::string>& starts, const Reach& reach) {
  Graph graph = Walker(neighbourhood, reach).from(starts);
  // A start with no type and no relationship may be a row that a policy hides, or nothing at all.
  std::vector<bool> isLinked(graph.entities.size());
  for (const Relationship& link : graph.relationships) {
    isLinked[link.subject] = isLinked[link.object] = true;
  }
  std::vector<Entity> kept;
  std::vector<std::size_t> places;
  for (Entity& entity : graph.entities) {
    const bool isKnown = isLinked[places.size()] || !entity.type.empty();
    places.push_back(kept.size());
    if (isKnown) {
      kept.push_back(std::move(entity));
    }
  }
  graph.entities = std::move(kept);
  for (Relationship& link : graph.relationships) {
    link.subject = places[link.subject];
    link.object = places[link.object];
  }
  return graph;
}

Direction directionNamed(std::string_view name) {
  constexpr std::array<std::string_view, 3> kNames = {"out", "in", "both"};
  const auto* const found = std::ranges::find(kNames, text::toLower(name));
  if (found == kNames.end()) {
    throw base::Error(sqlstate::kInvalidParameterValue, R"(direction must be "out", "in" or "both")");
  }
  return static_cast<Direction>(found - kNames.begin());
}

std::string expandIri(std::string_view written, const base::VersionInfo& version) {
  if (written.starts_with('<') && written.ends_with('>')) {
    written = written.substr(1, written.size() - 2);
  }
  if (written.empty() || !rdf::isValidIri(written)) {
    throw base::Error(sqlstate::kInvalidParameterValue, "\"" + clipped(written, 100) + "\" is not an IRI")
        .withHint("Give the IRI of a row, such as " + version.baseIri + "lots/1, or a term, such as :Lot.");
  }
  if (written.starts_with(':')) {
    return version.vocabularyIri() + std::string(written.substr(1));
  }
  for (const rdf::Prefix& prefix : rdf::kStandardPrefixes) {
    if (written.starts_with(std::string(prefix.name) + ":")) {
      return std::string(prefix.iri) + std::string(written.substr(prefix.name.size() + 1));
    }
  }
  return rdf::resolveIri(written, version.baseIri);
}

}  // namespace coa::ask
