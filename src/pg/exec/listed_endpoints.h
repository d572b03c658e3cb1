#pragma once

#include "rewrite/endpoints.h"

namespace coa::pg {

// Those of coa.add_endpoint, as of the latest commit.
const rewrite::Endpoints& listedEndpoints();

}  // namespace coa::pg
