#include "llm/credentials.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <system_error>

#include "base/error.h"
#include "llm/limits.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::llm {
namespace {

// Readers see this error, so it names the option and not its value.
base::Error noKey(const Endpoint& endpoint, const std::string& detail) {
  return base::Error(sqlstate::kObjectNotInPrerequisiteState,
                     "could not read the key of model \"" + endpoint.name + '"')
      .withDetail(detail)
      .withHint("A superuser sees the model's options in the view coa.models.");
}

using text::trimmed;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? trimmed(value) : "";
}

std::string contentOf(const Endpoint& endpoint, const std::string& path, const std::string& option) {
  const std::string subject = "The file of option \"" + option + "\" ";
  std::error_code failure;
  // This also refuses a pipe or a device, whose reading could not be cancelled.
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (!failure && size > kKeyFileBytes) {
    throw noKey(endpoint, subject + "is longer than " + std::to_string(kKeyFileBytes) + " bytes.");
  }
  std::ifstream file;
  if (!failure) {
    file.open(path, std::ios::binary);
    failure.assign(file ? 0 : errno, std::generic_category());
  }
  if (failure) {
    throw noKey(endpoint, subject + "cannot be read: " + failure.message() + ".");
  }
  const std::string content(std::istreambuf_iterator<char>(file), {});
  if (content.find('\0') != std::string::npos) {
    throw noKey(endpoint, subject + "is not UTF-8 text.");
  }
  return std::string(text::withoutByteOrderMark(content));
}

std::string checkedKey(const Endpoint& endpoint, std::string key, const std::string& source) {
  if (key.empty()) {
    throw noKey(endpoint, source + " is empty or not set.");
  }
  if (std::ranges::any_of(key, [](unsigned char c) { return c <= ' ' || c > '~'; })) {
    throw noKey(endpoint, source + " must hold the key alone, with no spaces or further lines.");
  }
  return key;
}

// A section of the file that the AWS command line keeps its credentials in.
http::AwsKey awsProfileOf(const Endpoint& endpoint) {
  std::istringstream lines(contentOf(endpoint, endpoint.awsCredentialsFile, "aws_credentials_file"));
  std::map<std::string, std::string> settings;
  bool wanted = false;
  for (std::string line; std::getline(lines, line);) {
    line = trimmed(line);
    if (line.starts_with('[')) {
      wanted = trimmed(line.substr(1, line.find(']') - 1)) == endpoint.awsProfile;
    } else if (const std::size_t equals = line.find('='); wanted && equals != std::string::npos) {
      settings[text::toLower(trimmed(line.substr(0, equals)))] = trimmed(line.substr(equals + 1));
    }
  }
  const auto required = [&](const std::string& name) {
    return checkedKey(endpoint, settings[name], "The setting " + name + " of the AWS profile");
  };
  return {required("aws_access_key_id"), required("aws_secret_access_key"), settings["aws_session_token"]};
}

}  // namespace

std::string Credentials::redact(std::string text) const {
  for (const std::string* secret : {&key, &aws.id, &aws.secret, &aws.sessionToken}) {
    // Local servers are given words such as "none" for a key, and those are no secret.
    constexpr std::size_t kShortestSecret = 8;
    if (secret->size() < kShortestSecret) {
      continue;
    }
    for (std::size_t at = text.find(*secret); at != std::string::npos; at = text.find(*secret, at + secret->size())) {
      text.replace(at, secret->size(), secret->size(), '*');
    }
  }
  return text;
}

Credentials credentialsOf(const Endpoint& endpoint) {
  if (!endpoint.keyFile.empty()) {
    return {.key = checkedKey(endpoint, trimmed(contentOf(endpoint, endpoint.keyFile, "key_file")),
                              "The file of option \"key_file\"")};
  }
  if (!endpoint.keyVariable.empty()) {
    return {.key = checkedKey(endpoint, variable(endpoint.keyVariable.c_str()),
                              "The server's environment variable of option \"key_env\"")};
  }
  if (!endpoint.awsCredentialsFile.empty()) {
    return {.aws = awsProfileOf(endpoint)};
  }
  if (endpoint.awsFromEnvironment) {
    const auto required = [&](const char* name) {
      return checkedKey(endpoint, variable(name), std::string("The server's environment variable ") + name);
    };
    return {.aws = {required("AWS_ACCESS_KEY_ID"), required("AWS_SECRET_ACCESS_KEY"), variable("AWS_SESSION_TOKEN")}};
  }
  return {};
}

}  // namespace coa::llm
