#include "pg/catalog/invalidation.h"

#include <unordered_set>

#include "pg/bridge/errors.h"

extern "C" {
#include <utils/inval.h>
#include <utils/syscache.h>
}

namespace coa::pg {
namespace {

std::uint64_t currentCatalogEpoch = 1;
std::uint64_t currentFactsEpoch = 1;
std::unordered_set<Oid> watchedCatalogTables;
std::unordered_set<Oid> watchedTables;
std::unordered_set<uint32> watchedTypeHashes;

void factsChanged() {
  ++currentFactsEpoch;
  watchedTables.clear();
  watchedTypeHashes.clear();
}

void catalogChanged() {
  ++currentCatalogEpoch;
  watchedCatalogTables.clear();
  factsChanged();
}

void onRelationChange(Datum /*argument*/, Oid relation) {
  if (!OidIsValid(relation) || watchedCatalogTables.contains(relation)) {
    catalogChanged();
  } else if (watchedTables.contains(relation)) {
    factsChanged();
  }
}

void onTypeChange(Datum /*argument*/, int /*cache*/, uint32 hash) {
  if (hash == 0 || watchedTypeHashes.contains(hash)) {
    factsChanged();
  }
}

}  // namespace

std::uint64_t catalogEpoch() { return currentCatalogEpoch; }
std::uint64_t factsEpoch() { return currentFactsEpoch; }

void watchCatalogTable(Oid table) { watchedCatalogTables.insert(table); }
void watchTable(Oid table) { watchedTables.insert(table); }

void watchType(Oid type) {
  watchedTypeHashes.insert(guarded([type] { return GetSysCacheHashValue1(TYPEOID, ObjectIdGetDatum(type)); }));
}

void acceptInvalidations() {
  guarded([] { AcceptInvalidationMessages(); });
}

void registerInvalidationCallbacks() {
  CacheRegisterRelcacheCallback(onRelationChange, 0);
  CacheRegisterSyscacheCallback(TYPEOID, onTypeChange, 0);
  // A database's owner is a member of pg_database_owner.
  for (const int cache : {AUTHOID, AUTHMEMROLEMEM, DATABASEOID}) {
    CacheRegisterSyscacheCallback(
        cache, [](Datum, int, uint32) { catalogChanged(); }, 0);
  }
  for (const int cache : {NAMESPACEOID, ENUMOID, OPEROID}) {
    CacheRegisterSyscacheCallback(
        cache, [](Datum, int, uint32) { factsChanged(); }, 0);
  }
}

}  // namespace coa::pg
