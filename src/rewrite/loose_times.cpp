#include "rewrite/loose_times.h"

#include <algorithm>

#include "base/error.h"
#include "rdf/xsd.h"

namespace coa::rewrite {
namespace {

constexpr std::string_view kInvalidDatetimeFormat = "22007";

}  // namespace

std::optional<std::string> looseTimeInput(std::string_view text, schema::TypeKind kind) {
  std::string lexical(text);
  std::ranges::replace(lexical, ' ', 'T');
  const std::size_t zone = lexical.find_last_of("+-");
  if (zone != std::string::npos && zone + 3 == lexical.size() && lexical.find(':') < zone) {
    lexical += ":00";
  }
  const bool isClock = kind == schema::TypeKind::Time;
  if (!rdf::toSqlInput(lexical, isClock ? kind : schema::TypeKind::Timestamp)) {
    throw base::Error(kInvalidDatetimeFormat,
                      "parameter value \"" + std::string(text) + "\" is not a " + (isClock ? "time" : "date or time"))
        .withHint("Write it as 2024-01-31, 2024-01-31T09:15:00, 2024-01-31T09:15:00+09:00 or 09:15:00.");
  }
  return rdf::toSqlInput(lexical, kind);
}

}  // namespace coa::rewrite
