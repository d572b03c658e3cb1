// What ties a document to the ontology: the labels that it mentions and the definitions that it gives.

#include "document/glossary.h"
#include "document/labels.h"
#include "pg/bridge/errors.h"
#include "pg/exec/result_rows.h"

namespace coa::pg {

// Texts and labels count from 1, as arrays do. Neither array may hold a null.
COA_FUNCTION(coa_find_labels) {
  const std::vector<std::string> texts = textArray(fcinfo, 0);
  const document::LabelFinder finder(textArray(fcinfo, 1), PG_GETARG_BOOL(2));
  const auto integer = [](std::size_t number) { return Int32GetDatum(static_cast<int32>(number)); };
  ResultRows rows(fcinfo);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    for (const document::LabelMatch& match : finder.findIn(texts[i])) {
      rows.add([&] {
        return std::array{integer(i + 1), integer(match.label + 1), integer(match.start), integer(match.end)};
      });
    }
  }
  return 0;
}

COA_FUNCTION(coa_label_candidates) {
  std::set<std::string> candidates;
  for (const std::string& text : textArray(fcinfo, 0)) {
    document::addLabelCandidates(text, candidates);
  }
  return textArrayDatum({candidates.begin(), candidates.end()});
}

COA_FUNCTION(coa_sounds_like_glossary) {
  return BoolGetDatum(document::soundsLikeGlossary(std::string(requiredText(fcinfo, 0, "title"))));
}

COA_FUNCTION(coa_definitions_in) {
  return jsonbDatum(document::definitionsIn(requiredText(fcinfo, 0, "text"),
                                            nlohmann::json::parse(*optionalJson(fcinfo, 1)),
                                            nlohmann::json::parse(*optionalJson(fcinfo, 2)), PG_GETARG_BOOL(3))
                        .dump());
}

}  // namespace coa::pg
