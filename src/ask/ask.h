#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "ask/answer.h"
#include "ask/lexicon.h"
#include "ask/options.h"
#include "metric/library.h"
#include "schema/table.h"

namespace coa::ask {

// What is derived from one version, on first use. It serves every role, for as long as the version is current.
class Knowledge {
 public:
  explicit Knowledge(const base::Version& version) : library_(version) {}

  metric::Library& library() { return library_; }
  const Lexicon& lexicon();

 private:
  metric::Library library_;
  std::optional<Lexicon> lexicon_;
};

// The database as the caller sees it.
struct Session {
  schema::Catalog& catalog;
  base::SqlRunner& runner;
  std::function<void(const Step&)> onStep;
};

// Fills `answer` as it goes, so that after an error it still tells how far the question got.
void ask(std::string_view question, const Options& options, Knowledge& knowledge, const Session& session,
         Answer& answer);

}  // namespace coa::ask
