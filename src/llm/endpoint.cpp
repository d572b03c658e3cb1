#include "llm/endpoint.h"

#include "llm/json.h"

namespace coa::llm {

Endpoint endpointFrom(std::string_view settings) {
  const Json given = Json::parse(settings);
  return {.name = given.at("name"),
          .provider = given.at("provider"),
          .url = given.at("url"),
          .model = given.at("model"),
          .keyFile = given.value("key_file", ""),
          .keyVariable = given.value("key_env", ""),
          .awsCredentialsFile = given.value("aws_credentials_file", ""),
          .awsProfile = given.value("aws_profile", "default"),
          .awsFromEnvironment = given.value("aws_env", false),
          .awsRegion = given.value("aws_region", "us-east-1"),
          .proxy = given.value("proxy", ""),
          .caFile = given.value("ca_file", ""),
          .timeout = std::chrono::milliseconds(given.value("timeout_ms", 120000)),
          .retries = given.value("retries", 3),
          .concurrency = given.value("concurrency", std::size_t{4}),
          .batchSize = given.value("batch_size", std::size_t{64}),
          .maxTokens = given.value("max_tokens", std::int64_t{4096}),
          .enforcesSchema = given.value("json_schema", true),
          .parameters = dump(given.value("parameters", Json::object()))};
}

}  // namespace coa::llm
