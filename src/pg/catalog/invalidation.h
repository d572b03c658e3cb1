#pragma once

#include <cstdint>

#include "pg/bridge/server.h"

// What a backend caches is stamped with an epoch, and is stale once that has moved. The server's invalidation
// messages move them: those are transactional, and reach every connection and standby.
namespace coa::pg {

// Moves with namespaces, versions, access levels and roles.
std::uint64_t catalogEpoch();
// Moves with all that, and with the definition or grants of a watched table or type, or of any schema.
std::uint64_t factsEpoch();

// A watch ends when its epoch moves.
void watchCatalogTable(Oid table);
void watchTable(Oid table);
void watchType(Oid type);

// Takes in the messages that have arrived. The server only does so on a new transaction or lock.
void acceptInvalidations();

void registerInvalidationCallbacks();

}  // namespace coa::pg
