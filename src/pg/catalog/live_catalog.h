#pragma once

#include <map>
#include <vector>

#include "pg/bridge/server.h"
#include "schema/table.h"

namespace coa::pg {

// The one place that decides which of the database's constraints the compiler may believe. It locks and watches each
// table that it describes, for the current role.
class LiveCatalog : public schema::Catalog {
 public:
  // Foreign keys hold only for the moment and for one role, so SQL that is kept or handed out must do without.
  explicit LiveCatalog(bool withForeignKeys) : withForeignKeys_(withForeignKeys) {}

  schema::TablePtr table(const schema::TableName& name) override;
  bool sortsByCodePoint() const override;
  bool hasRole(const std::string& role) const override;

  // Every table described so far.
  const std::vector<Oid>& tableIds() const { return tableIds_; }

 private:
  bool withForeignKeys_;
  std::map<schema::TableName, schema::TablePtr> tables_;
  std::vector<Oid> tableIds_;
};

// Whether foreign keys can be believed right now. In the middle of a write they may not hold yet.
bool foreignKeysHold();

void defineForeignKeySetting();

}  // namespace coa::pg
