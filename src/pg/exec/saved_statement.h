#pragma once

#include <string>
#include <vector>

#include "pg/bridge/server.h"
#include "schema/type.h"

extern "C" {
#include <executor/spi.h>
}

namespace coa::pg {

// A SELECT prepared for the life of the backend. The server chooses between its generic and custom plans, as for
// PREPARE, and may run it in parallel. It always runs as the current role.
class SavedStatement {
 public:
  SavedStatement(const std::string& sql, const std::vector<schema::Type>& parameterTypes);
  SavedStatement(const SavedStatement&) = delete;
  SavedStatement& operator=(const SavedStatement&) = delete;
  ~SavedStatement();

  // In the snapshot of the calling statement. Each parameter is text that its type reads.
  void run(const std::vector<std::string>& parameters, DestReceiver* destination) const;

 private:
  struct ParameterType {
    Oid id;
    Oid inputFunction;
    Oid inputArgument;
  };

  bool allowsJit_ = false;
  std::vector<ParameterType> types_;
  SPIPlanPtr plan_ = nullptr;
};

}  // namespace coa::pg
