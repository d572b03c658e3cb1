// Embedding chunks, and comparing vectors where pgvector is not installed.

#include <algorithm>
#include <numeric>

#include "llm/structured.h"
#include "pg/bridge/errors.h"
#include "pg/document/rows.h"
#include "pg/exec/models.h"
#include "text/clip.h"

extern "C" {
#include <utils/array.h>
}

namespace coa::pg {
namespace {

// Some servers refuse a text that is past the model's window instead of cutting it, and code is dense in tokens.
std::vector<llm::Embedding> embedWhatFits(llm::Model& model, std::vector<std::string> texts) {
  constexpr std::size_t kShortestTry = 400;
  try {
    return model.embed(texts, llm::EmbeddingUse::Document, std::nullopt);
  } catch (const base::Error& error) {
    if (llm::stopsAllRequests(error) || (texts.size() == 1 && texts[0].size() < kShortestTry)) {
      throw;
    }
  }
  if (texts.size() == 1) {
    return embedWhatFits(model, {std::string(text::firstBytes(texts[0], texts[0].size() * 2 / 3))});
  }
  const auto middle = texts.begin() + static_cast<std::ptrdiff_t>(texts.size() / 2);
  std::vector<llm::Embedding> vectors = embedWhatFits(model, {texts.begin(), middle});
  std::ranges::move(embedWhatFits(model, {middle, texts.end()}), std::back_inserter(vectors));
  return vectors;
}

}  // namespace

// {vectors} or {error}. A failure is returned and not raised, which would undo the usage log.
COA_FUNCTION(coa_embed_texts) {
  llm::Json result;
  try {
    const auto model = openModel(std::string(requiredText(fcinfo, 0, "namespace")), llm::Purpose::Embedding);
    if (!model) {
      throw base::Error(sqlstate::kObjectNotInPrerequisiteState, "the namespace no longer has an embedding model");
    }
    for (const llm::Embedding& vector : embedWhatFits(*model, textArray(fcinfo, 1))) {
      result["vectors"].push_back(arrayLiteral(vector));
    }
  } catch (const base::Error& error) {
    result = {{"error", llm::toJson(error)}};
  }
  return jsonbDatum(llm::dump(result));
}

// Null for vectors of different lengths.
COA_FUNCTION(coa_dot_product) {
  const ArrayType* left = guarded([&] { return PG_GETARG_ARRAYTYPE_P(0); });
  const ArrayType* right = guarded([&] { return PG_GETARG_ARRAYTYPE_P(1); });
  if (ARR_NDIM(left) != 1 || ARR_NDIM(right) != 1 || ARR_HASNULL(left) || ARR_HASNULL(right) ||
      ARR_DIMS(left)[0] != ARR_DIMS(right)[0]) {
    return nullResult(fcinfo);
  }
  const auto* lefts = reinterpret_cast<const float*>(ARR_DATA_PTR(left));
  const auto* rights = reinterpret_cast<const float*>(ARR_DATA_PTR(right));
  return Float8GetDatum(std::transform_reduce(lefts, lefts + ARR_DIMS(left)[0], rights, 0.0F));
}

}  // namespace coa::pg
