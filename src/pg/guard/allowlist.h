#pragma once

#include <optional>
#include <set>
#include <string>

#include "pg/guard/guard.h"

namespace coa::pg {

// Which code guarded SQL may run. Each check throws a denial.
class Allowlist {
 public:
  explicit Allowlist(const SqlPolicy& policy) : policy_(policy) {}

  // Before analysis, when overloads cannot be told apart yet.
  void checkFunctionName(List* name);
  void checkFunction(Oid function);
  void checkOperator(Oid id);
  // That making a value of the type, or printing one as JSON, runs nothing that is not allowed.
  void checkType(Oid type);
  // An analysed expression or query, to any depth.
  void checkTree(Node* node);

 private:
  struct Additions {
    std::set<std::string> names;
    std::set<std::string> signatures;
  };

  const Additions& additions();
  void checkNode(Node* node);
  void checkQuery(Query& query);
  void checkCall(const FuncExpr& call);
  void checkDomain(Oid domain);

  const SqlPolicy& policy_;
  std::optional<Additions> additions_;
  std::set<Oid> passedTypes_;
};

}  // namespace coa::pg
