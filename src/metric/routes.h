#pragma once

#include <compare>
#include <vector>

#include "metric/model.h"

// Which joins lead from one table to another.
namespace coa::metric {

struct Distance {
  int turns = 0;  // Up to a parent and down to other children of it, which relates rows most loosely.
  int fanOuts = 0;
  int steps = 0;

  auto operator<=>(const Distance&) const = default;
};

Distance distanceOf(const Path& path);

// Paths through parents alone come first. All of those are equally good, however long, except a detour: one that goes
// round a join that leads the same way directly. With none of those, the paths of the least distance.
std::vector<Path> findRoutes(const ModelTable& from, const ModelTable& to);

// Every table that is joined to this one, nearest first and itself included.
Tables reachableFrom(const ModelTable& from);

}  // namespace coa::metric
