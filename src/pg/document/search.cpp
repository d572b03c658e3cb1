// Gathers the candidates of a search from the index, the text columns and the vectors, and ranks them. It runs as
// coa's owner, on what coa_internal.search_passages() found that the caller may read.

#include <algorithm>
#include <map>

#include "document/ranking.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/document/rows.h"
#include "pg/exec/models.h"
#include "pg/exec/result_rows.h"

namespace coa::pg {
namespace {

using document::Hit;
using document::SearchMode;

class PassageSearch {
 public:
  PassageSearch(std::string_view text, std::size_t count, nlohmann::json scope)
      : text_(text),
        query_(text),
        count_(count),
        depth_(std::max<std::size_t>(count * 2, 50)),
        scope_(std::move(scope)),
        mode_(scope_.at("mode") == "words"     ? SearchMode::Words
              : scope_.at("mode") == "vectors" ? SearchMode::Vectors
                                               : SearchMode::Hybrid) {}

  void run(ResultRows& rows) {
    const std::vector<document::Postings> lists = readLists();
    for (const nlohmann::json& column : scope_.at("columns")) {
      scanColumn(column.at("name"), column.at("query"));
    }
    document::rank(hits_, query_, SearchMode::Words, mode_ == SearchMode::Vectors ? 0 : depth_);
    std::vector<std::int64_t> chunks;
    if (mode_ != SearchMode::Vectors) {
      chunks = document::bestChunks(query_, lists, depth_, chosenChunks());
    }
    if (const std::optional<llm::Embedding> vector = embedQuery()) {
      addNearest(*vector, chunks);
    } else {
      addHits("SELECT * FROM coa_internal.found_chunks($1::bigint[], $2::bigint[], NULL, NULL)",
              {arrayLiteral(chunks), audiences()});
    }

    const double least = scope_.at("min_relevance");
    std::erase_if(hits_, [&](const Hit& hit) { return query_.relevance(hit.found) < least; });
    document::rank(hits_, query_, mode_, count_);
    for (const Hit& hit : hits_) {
      rows.add([&] { return std::array{jsonbDatum(jsonOf(hit).dump())}; });
    }
  }

 private:
  std::string audiences() const { return arrayLiteral(scope_.at("audiences")); }
  bool isNarrowed() const { return !scope_.at("documents").is_null(); }

  std::vector<document::Postings> readLists() {
    query_.countPassages(scope_.at("chunks"));
    std::vector<std::string> stored(query_.tokens().size());
    forEachQueriedRow("SELECT * FROM coa_internal.posting_heads($1::bigint[], $2::jsonb, $3::integer)",
                      {audiences(), nlohmann::json(query_.tokens()).dump(),
                       std::to_string(isNarrowed() ? 1 << 26 : document::kPostingsRead)},
                      [&](const QueriedRow& row) {
                        query_.countHolders(row.integer(0), row.integer(1));
                        stored.at(row.integer(0)) += row.text(2);
                      });
    std::vector<document::Postings> lists(stored.size());
    for (std::size_t i = 0; i < stored.size(); ++i) {
      document::mergeInto(lists[i], stored[i]);
    }
    return lists;
  }

  std::optional<std::unordered_set<std::int64_t>> chosenChunks() const {
    if (!isNarrowed()) {
      return std::nullopt;
    }
    std::unordered_set<std::int64_t> chunks;
    forEachQueriedRow("SELECT id FROM coa_internal.indexed_chunks WHERE document_id = ANY ($1::bigint[])",
                      {arrayLiteral(scope_.at("documents"))},
                      [&](const QueriedRow& row) { chunks.insert(row.bigint(0)); });
    return chunks;
  }

  // Only the caller's own read of the table can say which rows count, so there is no index to keep.
  void scanColumn(const std::string& name, const std::string& sql) {
    constexpr std::size_t kKept = 2000;
    const RoleScope asCaller(RoleScope::As::Caller);
    forEachQueriedRow(sql, {}, [&](const QueriedRow& row) {
      int number = 0;
      for (document::Chunk& chunk : document::cutIntoChunks(row.text(1))) {
        ++number;
        query_.countPassages(1);
        document::Occurrences found =
            query_.mayOccurIn(chunk.text) ? query_.find("", chunk.text) : document::Occurrences();
        bool holdsAny = false;
        for (std::size_t token = 0; token < found.weights.size(); ++token) {
          query_.countHolders(token, found.weights[token] > 0 ? 1 : 0);
          holdsAny |= found.weights[token] > 0;
        }
        if (holdsAny) {
          hits_.push_back({.document = name + '/' + std::string(row.text(0)),
                           .number = number,
                           .chunk = std::move(chunk),
                           .found = std::move(found)});
        }
      }
      if (hits_.size() > kKept * 2) {
        document::rank(hits_, query_, SearchMode::Words, kKept);
      }
    });
  }

  // A model that is down should not take the search by words with it.
  std::optional<llm::Embedding> embedQuery() const {
    if (mode_ == SearchMode::Words || !scope_.at("embedded").get<bool>() || query_.tokens().empty()) {
      return std::nullopt;
    }
    try {
      const auto model = openModel(scope_.at("namespace"), llm::Purpose::Embedding);
      return model ? std::optional(model->embed({text_}, llm::EmbeddingUse::Query, std::nullopt).at(0)) : std::nullopt;
    } catch (const base::Error& error) {
      if (mode_ == SearchMode::Vectors) {
        throw;
      }
      report(WARNING, base::Error("01000", "searching by words alone, because the embedding model failed")
                          .withDetail(error.message()));
      return std::nullopt;
    }
  }

  void addNearest(const llm::Embedding& vector, const std::vector<std::int64_t>& chunks) {
    nlohmann::json rowNames = nlohmann::json::array();
    for (const Hit& hit : hits_) {
      rowNames.push_back(hit.document);
    }
    addHits("SELECT * FROM coa_internal.nearest_chunks($1::jsonb, $2::real[], $3::integer, $4::bigint[], $5::jsonb)",
            {scope_.dump(), arrayLiteral(vector), std::to_string(depth_), arrayLiteral(chunks), rowNames.dump()});
  }

  // The query gives rows of the type coa_internal.found_chunk.
  void addHits(const std::string& sql, const std::vector<std::string>& parameters) {
    std::map<std::pair<std::string, int>, std::size_t> rowHits;
    for (std::size_t i = 0; i < hits_.size(); ++i) {
      rowHits[{hits_[i].document, hits_[i].number}] = i;
    }
    forEachQueriedRow(sql, parameters, [&](const QueriedRow& row) {
      Hit hit{.document = std::string(row.text(0)),
              .number = row.integer(2),
              .revision = row.integer(1),
              .chunk = {std::string(row.text(3)), row.integer(4), static_cast<std::size_t>(row.integer(5)),
                        static_cast<std::size_t>(row.integer(6)), std::string(row.text(7))},
              .similarity = row.nulls[9] ? std::nullopt : std::optional(DatumGetFloat8(row.values[9]))};
      if (const auto known = rowHits.find({hit.document, hit.number}); hit.revision == 0 && known != rowHits.end()) {
        hits_[known->second].similarity = hit.similarity;
        return;
      }
      hit.found = query_.find(row.text(8), hit.chunk.text);
      hits_.push_back(std::move(hit));
    });
  }

  nlohmann::json jsonOf(const Hit& hit) const {
    return {{"document", hit.document},
            {"chunk", hit.number},
            {"text", hit.chunk.text},
            {"score", hit.score},
            {"relevance", query_.relevance(hit.found)},
            {"similarity", hit.similarity ? nlohmann::json(*hit.similarity) : nlohmann::json()},
            {"heading", hit.chunk.heading},
            {"page", hit.chunk.page},
            {"start_offset", hit.chunk.start},
            {"end_offset", hit.chunk.end},
            {"revision", hit.revision}};
  }

  std::string text_;
  document::Query query_;
  std::size_t count_;
  std::size_t depth_;  // How many candidates each way of finding them gives.
  nlohmann::json scope_;
  SearchMode mode_;
  std::vector<Hit> hits_;
};

}  // namespace

COA_FUNCTION(coa_rank_passages) {
  PassageSearch search(requiredText(fcinfo, 0, "query"), PG_GETARG_INT32(1),
                       nlohmann::json::parse(optionalJson(fcinfo, 2).value_or("{}")));
  ResultRows rows(fcinfo);
  search.run(rows);
  return 0;
}

}  // namespace coa::pg
