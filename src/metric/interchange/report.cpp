#include "metric/interchange/report.h"

#include <algorithm>

#include "metric/interchange/limits.h"

namespace coa::metric::interchange {
namespace {

std::string located(const Fault& fault) {
  return (fault.place.path.empty() ? "the document" : fault.place.path) + " (line " + std::to_string(fault.place.line) +
         "): " + fault.error.message();
}

}  // namespace

void Report::add(Fault fault) {
  // A faulty part is met again through everything that uses it.
  const auto isSame = [&fault](const Fault& known) {
    return known.place.line == fault.place.line && located(known) == located(fault);
  };
  // Past the limit, it is the list itself on its way out of the enclosing attempts.
  if (faults_.size() < limits::kImportErrorsShown && std::ranges::none_of(faults_, isSame)) {
    faults_.push_back(std::move(fault));
  }
  if (faults_.size() >= limits::kImportErrorsShown) {
    throwFaults();
  }
}

void Report::throwFaults() const {
  if (faults_.empty()) {
    return;
  }
  std::vector<Fault> faults = faults_;
  std::ranges::stable_sort(faults, {}, [](const Fault& fault) { return fault.place.line; });
  const Fault& first = faults.front();
  std::string detail = first.error.detail();
  if (faults.size() > 1) {
    detail = (faults.size() < limits::kImportErrorsShown ? "There are " : "Reading stopped after ") +
             std::to_string(faults.size()) + " errors:";
    for (const Fault& fault : faults) {
      detail += "\n" + located(fault) + ".";
      for (const std::string& more : {fault.error.detail(), fault.error.hint()}) {
        detail += more.empty() ? "" : " " + more;
      }
    }
  }
  throw base::Error(first.error.sqlState(), "cannot import " + located(first))
      .withDetail(detail)
      .withHint(faults.size() == 1 ? first.error.hint() : "");
}

std::vector<Outcome> Report::outcomes() const {
  std::vector<Outcome> sorted = outcomes_;
  std::ranges::stable_sort(sorted, {}, [](const Outcome& outcome) { return outcome.place.line; });
  return sorted;
}

}  // namespace coa::metric::interchange
