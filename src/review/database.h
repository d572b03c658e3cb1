#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/error.h"
#include "base/sql_runner.h"
#include "schema/table.h"

namespace coa::review {

struct Source {
  bool isPlainTable = false;  // Then it can be read as long as its columns exist.
  std::string server;         // Of a foreign table.
};

// The live database, as the caller sees it.
class Database {
 public:
  virtual ~Database() = default;

  // These two take no lock, so that they can be asked of any number of tables.
  virtual std::optional<Source> find(const schema::TableName& table) = 0;
  virtual bool hasColumn(const schema::TableName& table, const std::string& column) = 0;

  // Gives the error that the work raised, if any. Its locks are released, and a cancellation passes through.
  virtual std::optional<base::Error> attempt(const std::function<void()>& work) = 0;
  // For use within an attempt.
  virtual schema::Catalog& catalog() = 0;
  virtual base::SqlRunner& runner() = 0;
};

// Only Broken says something about the model.
enum class Fault : std::uint8_t { Broken, Denied, Unreachable, Unknown };

Fault faultOf(const base::Error& error, bool ofForeignTable);

}  // namespace coa::review
