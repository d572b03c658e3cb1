#pragma once

#include <vector>

#include "metric/interchange/datasets.h"
#include "metric/interchange/element.h"
#include "metric/interchange/plan.h"

namespace coa::metric::interchange {

// What a reader works with. The catalog tells the types of columns.
struct Reading {
  Sources& sources;
  schema::Catalog& catalog;
  Plan& plan;
};

// A YAML document in OSI's own form or in AWS's flat one.
void readOsi(const Element& document, const Reading& reading);
// All the YAML documents of a dbt project, which refer to each other.
void readDbt(const std::vector<Element>& documents, const Reading& reading);

}  // namespace coa::metric::interchange
