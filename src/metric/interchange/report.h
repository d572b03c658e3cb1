#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/error.h"

namespace coa::metric::interchange {

// Where something stands in the document: metrics[2].type_params, line 40.
struct Place {
  std::string path;
  int line = 0;
};

// A fault of the document. One is enough to refuse it all.
struct Fault {
  Place place;
  base::Error error;
};

// The document is right, but asks for something that coa cannot compute. That part alone is left out.
struct Unsupported {
  std::string reason;
};

inline constexpr const char* kImported = "imported";
inline constexpr const char* kNotImported = "not imported";
inline constexpr const char* kKeptForExport = "kept for export";

// A row of the result of coa.import_metrics.
struct Outcome {
  std::string kind;
  std::string name;
  std::string status;
  Place place;
  std::string detail;
};

class Report {
 public:
  void add(Outcome outcome) { outcomes_.push_back(std::move(outcome)); }
  void add(Fault fault);

  // Runs one part of the import, and records why if it fails, so that the other parts are still looked at.
  template <class Work>
  bool attempt(const std::string& kind, const std::string& name, const Place& place, Work work) {
    try {
      work();
      return true;
    } catch (const Unsupported& unsupported) {
      add({kind, name, kNotImported, place, unsupported.reason});
    } catch (const Fault& fault) {
      add(fault);
    } catch (const base::Error& error) {
      add(Fault{place, error});
    }
    return false;
  }

  // One error that lists them all, with the SQLSTATE of the first.
  void throwFaults() const;
  // In the order of the document.
  std::vector<Outcome> outcomes() const;

 private:
  std::vector<Outcome> outcomes_;
  std::vector<Fault> faults_;
};

}  // namespace coa::metric::interchange
