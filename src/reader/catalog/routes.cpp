#include "reader/catalog/routes.h"

#include <algorithm>
#include <ranges>

#include "base/cancellation.h"
#include "reader/limits.h"

namespace coa::reader {
namespace {

constexpr double kDearestRoute = 2.2;
constexpr std::size_t kRoutesKept = 6;
constexpr std::size_t kStepsFromOneTable = 20000;

Route extended(const Model& model, Route route, Hop hop) {
  const Link& link = linkOf(model, hop);
  double cost = link.isOneToOne ? 0.12 : goesDown(hop) ? 0.3 : 0.25;
  const auto last = std::ranges::find_if(route.path | std::views::reverse,
                                         [&](Hop earlier) { return !linkOf(model, earlier).isOneToOne; });
  if (last != route.path.rend() && !link.isOneToOne) {
    if (goesDown(*last) && !goesDown(hop)) {
      cost = model.tables[link.child].isJunction ? 0.1 : 0.3;
    } else if (!goesDown(*last) && goesDown(hop)) {
      // Going on through a junction is how many-to-many chains are walked; anything else only shares a parent.
      const bool chained = model.tables[link.child].isJunction || model.tables[linkOf(model, *last).child].isJunction;
      cost += chained ? 0.25 : 0.7;
      route.isGuess |= !chained;
    } else {
      cost -= 0.08;  // Straight on, from part to whole or back.
    }
  }
  // A link with a role of its own is meant when the role is named.
  route.cost += cost + (link.isObject ? 0.35 : 0) + (link.role.empty() ? 0 : 0.02);
  const Table& child = model.tables[link.child];
  const bool hasPlainTwin = std::ranges::any_of(child.parents, [&](int other) {
    return model.links[other].parent == link.parent && model.links[other].role.empty();
  });
  route.cost += !link.role.empty() && hasPlainTwin ? 0.3 : 0;
  const auto twins =
      std::ranges::count(child.parents, link.parent, [&](int other) { return model.links[other].parent; });
  route.cost += twins > 1 && !link.role.empty() && !child.isJunction ? 0.07 : 0;
  route.path += hop;
  return route;
}

}  // namespace

bool isToMany(const Model& model, Hop hop) {
  const Link& link = linkOf(model, hop);
  return goesDown(hop) ? !link.isOneToOne : !link.isToOne;
}

bool isToMany(const Model& model, const Path& path) {
  return std::ranges::any_of(path, [&](Hop hop) { return isToMany(model, hop); });
}

int tableAt(const Model& model, int root, const Path& path) {
  if (path.empty()) {
    return root;
  }
  const Link& link = linkOf(model, path.back());
  return goesDown(path.back()) ? link.child : link.parent;
}

Path reversed(const Path& path) {
  Path out(path.rbegin(), path.rend());
  std::ranges::transform(out, out.begin(), opposite);
  return out;
}

Path sharedStart(const Path& left, const Path& right) { return {left.begin(), std::ranges::mismatch(left, right).in1}; }

Path between(const Path& from, const Path& to) {
  const std::size_t shared = sharedStart(from, to).size();
  return reversed(from.substr(shared)) + to.substr(shared);
}

Path followed(Path from, const Path& way) {
  for (const Hop hop : way) {
    from = !from.empty() && from.back() == opposite(hop) ? from.substr(0, from.size() - 1) : from + hop;
  }
  return from;
}

Routes::Routes(const Model& model, std::vector<int> tables) : model_(model), tables_(std::move(tables)) {
  for (const int table : tables_) {
    hops_[table];
  }
  for (const int table : tables_) {
    for (const int link : model.tables[table].parents) {
      if (const auto parent = hops_.find(model.links[link].parent); parent != hops_.end()) {
        hops_[table].push_back(upward(link));
        parent->second.push_back(downward(link));
      }
    }
  }
}

// Finds the routes of exactly this length.
void Routes::explore(int start, const Route& route, std::vector<int>& visited, ByTable& found, std::size_t& budget,
                     std::size_t length) const {
  base::checkpoint();
  for (const Hop hop : hops_.at(visited.back())) {
    const int next = tableAt(model_, start, Path(1, hop));
    const bool returns = next == start && route.path.size() < 2;
    if (budget == 0 || (!route.path.empty() && hop == opposite(route.path.back())) ||
        (!returns && std::ranges::count(visited, next) > 0)) {
      continue;
    }
    --budget;
    Route longer = extended(model_, route, hop);
    if (longer.cost > kDearestRoute) {
      continue;
    }
    if (longer.path.size() == length) {
      found[next].push_back(std::move(longer));
    } else if (!returns) {
      visited.push_back(next);
      explore(start, longer, visited, found, budget, length);
      visited.pop_back();
    }
  }
}

const std::vector<Route>& Routes::between(int from, int to) const {
  static const std::vector<Route> kNone;
  auto known = found_.find(from);
  if (known == found_.end()) {
    ByTable found;
    std::size_t budget = kStepsFromOneTable;
    for (std::size_t length = 1; length <= limits::kJoinsInRoute && hops_.contains(from); ++length) {
      std::vector<int> visited = {from};
      explore(from, {}, visited, found, budget, length);
    }
    for (auto& [table, routes] : found) {
      std::ranges::stable_sort(routes, {}, &Route::cost);
      routes.resize(std::min(routes.size(), kRoutesKept));
    }
    known = found_.emplace(from, std::move(found)).first;
  }
  const auto routes = known->second.find(to);
  return routes == known->second.end() ? kNone : routes->second;
}

}  // namespace coa::reader
