#pragma once

#include <functional>
#include <string>

#include "pg/bridge/server.h"

namespace coa::pg {

// Runs `work` with one role's rights and no way to another's: the server refuses SET ROLE, SET SESSION AUTHORIZATION,
// temporary tables and deferred triggers meanwhile, and every setting is put back afterwards.
void runAsRole(Oid role, const std::string& searchPath, const std::function<void()>& work);

// Whether row policies apply to the role, and none of them plainly shows it every row.
bool mayHideRows(Oid table, Oid role);

void defineSharedLoginSetting();

}  // namespace coa::pg
