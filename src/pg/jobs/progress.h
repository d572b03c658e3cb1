#pragma once

#include <cstdint>
#include <string_view>

namespace coa::pg {

// In a job's worker it shows in the view coa.jobs. Elsewhere it is a NOTICE, if the call has the option "progress".
// The stage is a word or two that every role may see.
void reportProgress(std::string_view stage, std::int64_t done, std::int64_t total);

void defineProgressSetting();

}  // namespace coa::pg
