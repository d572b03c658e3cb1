#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "base/error.h"
#include "rdf/format.h"
#include "rdf/reader.h"

// What the readers of the syntaxes share.
namespace coa::rdf {

void readWithSerd(std::string_view document, Format format, std::string_view base, const QuadSink& consume);
void readRdfXml(std::string_view document, std::string_view base, const QuadSink& consume);

// Whether lower-case text fits LANGTAG of Turtle and SPARQL.
bool isLanguageTag(std::string_view tag);

base::Error documentError(Format format, unsigned line, std::string_view problem);
base::Error nestedTooDeeply(unsigned line);

// Keeps an exception from crossing a C library's frames, until the library has returned.
class DeferredFailure {
 public:
  // Skips the body once one has thrown. Returns whether all is still well.
  template <class Body>
  bool attempt(Body body) noexcept {
    if (!failure_) {
      try {
        body();
      } catch (...) {
        failure_ = std::current_exception();
      }
    }
    return !failure_;
  }

  bool happened() const { return static_cast<bool>(failure_); }

  void rethrow() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  std::exception_ptr failure_;
};

}  // namespace coa::rdf
