#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace coa::llm {

// A model as coa.add_model registered it. It says where the key is, and never holds it.
struct Endpoint {
  std::string name;
  std::string provider;
  std::string url;  // With no slash at the end.
  std::string model;

  std::string keyFile;
  std::string keyVariable;
  std::string awsCredentialsFile;
  std::string awsProfile;
  bool awsFromEnvironment = false;
  std::string awsRegion;
  std::string proxy;
  std::string caFile;

  std::chrono::milliseconds timeout{};
  int retries = 0;
  std::size_t concurrency = 1;
  std::size_t batchSize = 1;
  std::int64_t maxTokens = 0;
  bool enforcesSchema = true;
  std::string parameters;  // A JSON merge patch for the body of each request.
};

// From what coa_internal.model_settings() returns.
Endpoint endpointFrom(std::string_view settings);

}  // namespace coa::llm
