#pragma once

#include <utility>

#include "base/version.h"

namespace coa::shacl {

// A version that holds nothing but one graph, as its default graph, so that shapes can be held against that alone.
class LoneGraph final : public base::Version {
 public:
  LoneGraph(base::VersionInfo info, base::StoredGraph graph) : info_(std::move(info)), graph_(std::move(graph)) {
    graph_.iri.clear();
  }

  const base::VersionInfo& info() const override { return info_; }
  std::optional<std::string> definition(std::string_view /*kind*/, const std::string& /*name*/) const override {
    return std::nullopt;
  }
  std::vector<std::string> names(std::string_view /*kind*/) const override { return {}; }
  std::vector<base::Item> items(std::string_view /*kind*/) const override { return {}; }
  std::vector<base::Item> itemsMentioning(std::string_view /*kind*/, const std::string& /*mention*/) const override {
    return {};
  }
  std::vector<base::StoredGraph> storedGraphs() const override { return {graph_}; }

 private:
  base::VersionInfo info_;
  base::StoredGraph graph_;
};

}  // namespace coa::shacl
