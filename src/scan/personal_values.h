#pragma once

#include <string_view>

namespace coa::scan {

// An e-mail or IP address, or a phone, card, bank or national number.
bool looksPersonal(std::string_view value);

}  // namespace coa::scan
