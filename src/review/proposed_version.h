#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/forwarding_version.h"

namespace coa::review {

// The version that accepting a proposal would publish.
class ProposedVersion final : public base::ForwardingVersion {
 public:
  // The change is in JSON, as coa_internal.publish takes it.
  ProposedVersion(std::shared_ptr<const base::Version> published, std::string_view upserts, std::string_view removals);

  const base::VersionInfo& info() const override { return info_; }
  std::optional<std::string> definition(std::string_view kind, const std::string& name) const override;
  std::vector<std::string> names(std::string_view kind) const override;
  std::vector<base::Item> items(std::string_view kind) const override;
  std::vector<base::Item> itemsMentioning(std::string_view kind, const std::string& mention) const override;
  bool isMentionedOften(std::string_view kind, const std::string& mention, std::size_t often) const override;

 private:
  // By name. A removal has no definition.
  using Changes = std::map<std::string, std::optional<std::string>>;

  const Changes& changesOf(std::string_view kind) const;
  std::vector<base::Item> merged(std::string_view kind, std::vector<base::Item> published,
                                 const std::vector<std::string>& changed) const;

  base::VersionInfo info_;
  std::map<std::string, Changes, std::less<>> changes_;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> byMention_;
};

}  // namespace coa::review
