#pragma once

#include <memory>
#include <utility>

#include "base/version.h"

namespace coa::base {

// A version that answers as another does, for a subclass to change in part.
class ForwardingVersion : public Version {
 public:
  explicit ForwardingVersion(std::shared_ptr<const Version> inner) : inner_(std::move(inner)) {}

  const VersionInfo& info() const override { return inner_->info(); }
  std::optional<std::string> definition(std::string_view kind, const std::string& name) const override {
    return inner_->definition(kind, name);
  }
  std::vector<std::string> names(std::string_view kind) const override { return inner_->names(kind); }
  std::vector<Item> items(std::string_view kind) const override { return inner_->items(kind); }
  std::vector<Item> itemsMentioning(std::string_view kind, const std::string& mention) const override {
    return inner_->itemsMentioning(kind, mention);
  }
  bool isMentionedOften(std::string_view kind, const std::string& mention, std::size_t often) const override {
    return inner_->isMentionedOften(kind, mention, often);
  }
  std::vector<StoredGraph> storedGraphs() const override { return inner_->storedGraphs(); }
  std::optional<StoredGraph> systemGraph(const std::string& iri) const override { return inner_->systemGraph(iri); }

 private:
  std::shared_ptr<const Version> inner_;
};

}  // namespace coa::base
