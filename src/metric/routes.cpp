#include "metric/routes.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/cancellation.h"
#include "metric/limits.h"

namespace coa::metric {
namespace {

template <class Follows>
Tables closureOf(const ModelTable& start, Follows follows) {
  Tables found = {&start};
  std::set<const ModelTable*> seen = {&start};
  for (std::size_t i = 0; i < found.size(); ++i) {
    base::checkpoint();
    for (const Step& step : found[i]->steps) {
      if (follows(step) && seen.insert(&step.to()).second) {
        found.push_back(&step.to());
      }
    }
  }
  return found;
}

bool isChildOf(const ModelTable& child, const ModelTable& parent) {
  return std::ranges::any_of(child.steps, [&](const Step& step) { return !step.inverse && &step.to() == &parent; });
}

class ParentSearch {
 public:
  ParentSearch(const ModelTable& from, const ModelTable& to) : to_(to) {
    const Tables ancestors = closureOf(from, [](const Step& step) { return !step.inverse; });
    const std::set<const ModelTable*> above(ancestors.begin(), ancestors.end());
    if (above.contains(&to)) {
      const Tables between =
          closureOf(to, [&](const Step& step) { return step.inverse && above.contains(&step.to()); });
      between_.insert(between.begin(), between.end());
      extend(from);
    }
  }

  std::vector<Path> paths() && { return std::move(found_); }

 private:
  void extend(const ModelTable& table) {
    base::checkpoint();
    if (&table == &to_) {
      found_.push_back(path_);
      return;
    }
    const bool arrives = isChildOf(table, to_);
    for (const Step& step : table.steps) {
      const ModelTable& next = step.to();
      const auto makesDetour = [&](const Step& earlier) {
        return &earlier.from() == &next || isChildOf(earlier.from(), next);
      };
      if (!step.inverse && &next != &table && (arrives ? &next == &to_ : between_.contains(&next)) &&
          found_.size() < limits::kMetricPathsListed && ++steps_ < limits::kMetricPathSteps &&
          std::ranges::none_of(path_, makesDetour)) {
        path_.push_back(step);
        extend(next);
        path_.pop_back();
      }
    }
  }

  const ModelTable& to_;
  std::set<const ModelTable*> between_;
  Path path_;
  std::vector<Path> found_;
  int steps_ = 0;
};

// A table, and whether the path to it has gone up since it last fanned out.
using Place = std::pair<const ModelTable*, bool>;

Place advance(const Step& step, bool climbed, Distance& distance) {
  const bool fansOut = step.inverse && !step.reachesOne();
  distance.turns += fansOut && climbed ? 1 : 0;
  distance.fanOuts += fansOut ? 1 : 0;
  ++distance.steps;
  return {&step.to(), !fansOut && (climbed || !step.inverse)};
}

// Dijkstra's search, which keeps the ties.
std::vector<Path> nearestPaths(const ModelTable& from, const ModelTable& to) {
  std::multimap<Distance, std::pair<Place, Path>> open = {{{}, {{&from, false}, {}}}};
  std::map<Place, std::pair<Distance, std::size_t>> visits;
  std::vector<Path> found;
  while (!open.empty() && found.size() < limits::kMetricPathsListed &&
         (found.empty() || open.begin()->first == distanceOf(found[0]))) {
    base::checkpoint();
    const auto entry = open.extract(open.begin());
    const auto& [place, path] = entry.mapped();
    auto& [least, count] = visits.try_emplace(place, entry.key(), 0).first->second;
    if (least < entry.key() || ++count > limits::kMetricPathsListed) {
      continue;
    }
    if (place.first == &to) {
      found.push_back(path);
      continue;
    }
    for (const Step& step : place.first->steps) {
      Distance distance = entry.key();
      if (const Place next = advance(step, place.second, distance);
          !visits.contains(next) && next.first != place.first) {
        open.emplace(distance, std::pair(next, path))->second.second.push_back(step);
      }
    }
  }
  return found;
}

}  // namespace

Distance distanceOf(const Path& path) {
  Distance distance;
  bool climbed = false;
  for (const Step& step : path) {
    climbed = advance(step, climbed, distance).second;
  }
  return distance;
}

std::vector<Path> findRoutes(const ModelTable& from, const ModelTable& to) {
  std::vector<Path> paths = ParentSearch(from, to).paths();
  std::ranges::stable_sort(paths, {}, &Path::size);
  return paths.empty() ? nearestPaths(from, to) : paths;
}

Tables reachableFrom(const ModelTable& from) {
  return closureOf(from, [](const Step&) { return true; });
}

}  // namespace coa::metric
