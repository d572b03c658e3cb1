#pragma once

#include <string>

#include "http/aws_signature.h"
#include "llm/endpoint.h"

namespace coa::llm {

struct Credentials {
  std::string key;   // Empty where the endpoint needs none.
  http::AwsKey aws;  // For Bedrock without a key.

  // An endpoint may quote what it was sent.
  std::string redact(std::string text) const;
};

// From the server's files or environment, anew for each call, so that a key can be rotated.
Credentials credentialsOf(const Endpoint& endpoint);

}  // namespace coa::llm
