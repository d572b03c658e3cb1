#pragma once

#include <cstdint>

#include "pg/bridge/server.h"

namespace coa::pg {

// The role that called coa: the current one, except while coa acts as its owner.
Oid caller();

// Acts as another role until it goes out of scope. Settings changed meanwhile are put back.
class RoleScope {
 public:
  enum class As : std::uint8_t {
    Owner,   // The extension's, with a search_path that no user can write to. No user's expression may run.
    Caller,  // Back from Owner to the caller's own rights.
  };

  explicit RoleScope(As role);
  RoleScope(const RoleScope&) = delete;
  RoleScope& operator=(const RoleScope&) = delete;
  ~RoleScope();

 private:
  Oid outerUser_ = InvalidOid;
  int outerSecurity_ = 0;
  Oid outerCaller_;
  int settingsLevel_ = 0;
};

}  // namespace coa::pg
