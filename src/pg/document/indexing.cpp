// From a file to chunks, and from chunks to lists of postings.

#include <dlfcn.h>

#include <algorithm>
#include <map>

#include "base/cancellation.h"
#include "document/chunks.h"
#include "document/extraction.h"
#include "document/postings.h"
#include "pg/bridge/errors.h"
#include "pg/document/rows.h"
#include "pg/exec/result_rows.h"

namespace coa::pg {
namespace {

// The library need not be in the server's own directory.
std::string extractorPath() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&extractorPath), &library);
  const std::string path = library.dli_fname != nullptr ? library.dli_fname : "";
  return path.substr(0, path.rfind('/') + 1) + "coa_extract";
}

nlohmann::json chunksAsJson(const std::vector<document::Chunk>& chunks) {
  nlohmann::json list = nlohmann::json::array();
  for (const document::Chunk& chunk : chunks) {
    base::checkpoint();
    list.push_back({{"number", list.size() + 1},
                    {"heading", chunk.heading},
                    {"page", chunk.page},
                    {"start_offset", chunk.start},
                    {"end_offset", chunk.end},
                    {"text", chunk.text}});
  }
  return list;
}

}  // namespace

COA_FUNCTION(coa_read_file) {
  const std::string name(requiredText(fcinfo, 0, "name"));
  document::Content content;
  try {
    content = document::extract(requiredText(fcinfo, 1, "content"),
                                {.program = extractorPath(),
                                 .format = std::string(optionalText(fcinfo, 2).value_or("")),
                                 .encoding = std::string(optionalText(fcinfo, 3).value_or("")),
                                 .timeout = std::chrono::milliseconds(PG_GETARG_INT64(4))});
  } catch (const base::Error& error) {
    throw base::Error(error.sqlState(), "cannot add document \"" + name + "\": " + error.message())
        .withDetail(error.detail())
        .withHint(error.hint());
  }
  const document::ChunkedText chunked = document::cutIntoChunks(content.blocks);
  if (!content.warning.empty()) {
    report(WARNING, {"01000", "document \"" + name + "\" is incomplete: " + content.warning});
  }
  return jsonbDatum(nlohmann::json{{"format", content.format},
                                   {"title", content.title},
                                   {"pages", content.pages},
                                   {"text", chunked.text},
                                   {"chunks", chunksAsJson(chunked.chunks)}}
                        .dump());
}

COA_FUNCTION(coa_cut_text) {
  return jsonbDatum(chunksAsJson(document::cutIntoChunks(requiredText(fcinfo, 0, "text"))).dump());
}

COA_FUNCTION(coa_posting_lists) {
  std::map<std::string, document::Postings> lists;
  forEachQueriedRow("SELECT id, context, text FROM coa_internal.indexed_chunks WHERE document_id = $1::bigint",
                    {std::to_string(PG_GETARG_INT64(0))}, [&](const QueriedRow& row) {
                      for (const auto& [token, weight] : document::weightsOf(row.text(1), row.text(2))) {
                        lists[token].emplace_back(row.bigint(0), weight, PG_GETARG_BOOL(1));
                      }
                    });
  ResultRows rows(fcinfo);
  for (auto& list : lists) {
    base::checkpoint();
    std::ranges::sort(list.second, {}, &document::Posting::bits);
    rows.add([&] { return std::array{textDatum(list.first), textDatum(document::packed(list.second))}; });
  }
  return 0;
}

COA_FUNCTION(coa_merged_postings) {
  document::Postings postings;
  document::mergeInto(postings, textOf(PG_GETARG_DATUM(0)));
  return textDatum(document::packed(postings));
}

COA_FUNCTION(coa_count_removals) {
  document::Postings postings;
  document::mergeInto(postings, textOf(PG_GETARG_DATUM(0)));
  return Int32GetDatum(static_cast<int32>(std::ranges::count_if(postings, &document::Posting::isRemoval)));
}

}  // namespace coa::pg
