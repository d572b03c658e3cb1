#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "rewrite/endpoints.h"
#include "rewrite/solutions.h"
#include "sparql/json_results.h"

namespace coa::rewrite {

// The SERVICE calls of one compilation. A variable's types must be known before its SQL is written, so each call is
// made while compiling, and its solutions become inline data.
class ServiceCalls {
 public:
  // Refuses a query that names an endpoint it may not call, before any is called. Without a list, it may call none.
  ServiceCalls(const Endpoints* endpoints, Context& context);

  Solutions translate(const sparql::Service& service, const Scope& scope);

 private:
  std::vector<std::string> urlsOf(const sparql::Node& endpoint, const Scope& scope);
  std::chrono::milliseconds timeoutIfListed(const std::string& url) const;
  const sparql::ResultRows& rowsFrom(const std::string& url, const sparql::Service& service);
  sparql::ResultRows fetch(const std::string& url, std::chrono::milliseconds timeout, const std::string& query,
                           const sparql::Service& service) const;

  const Endpoints* endpoints_;
  Context& context_;
  // A pattern inside EXISTS or GRAPH is translated several times, and called once.
  std::map<std::pair<const sparql::Service*, std::string>, sparql::ResultRows> replies_;
  std::size_t values_ = 0;  // In the SQL so far.
};

}  // namespace coa::rewrite
