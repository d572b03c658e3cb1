#include "document/extraction.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "base/cancellation.h"
#include "base/error.h"
#include "document/limits.h"

namespace coa::document {
namespace {

constexpr std::string_view kExternalRoutineException = "38000";
constexpr std::string_view kSystemError = "58000";

// A process whose standard input and output are one socket. It never outlives this object.
class ChildProcess {
 public:
  explicit ChildProcess(std::vector<std::string> command) {
    std::array<int, 2> ends{};
    const int failure = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ? errno : 0;
    if (const int error = failure != 0 ? failure : spawn(command, ends); error != 0) {
      throw base::Error(kSystemError, "could not start \"" + command[0] + "\": " + std::strerror(error))
          .withHint("\"make install\" puts that program beside coa's library.");
    }
  }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() {
    close(socket_);
    stop();
  }

  int socket() const { return socket_; }

  // Its status, which is its own if it had already ended.
  int stop() {
    int status = 0;
    if (id_ > 0) {
      kill(id_, SIGKILL);
      while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
      }
    }
    id_ = 0;
    return status;
  }

 private:
  // The server's environment may hold keys, so the child gets only what finds its libraries.
  int spawn(std::vector<std::string>& command, const std::array<int, 2>& ends) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) {
      arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    const char* libraries = std::getenv("LD_LIBRARY_PATH");
    std::string variable = std::string("LD_LIBRARY_PATH=") + (libraries != nullptr ? libraries : "");
    std::array<char*, 2> environment{libraries != nullptr ? variable.data() : nullptr, nullptr};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int error = posix_spawn(&id_, arguments[0], &actions, nullptr, arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    if (error != 0) {
      close(socket_);
    }
    return error;
  }

  pid_t id_ = 0;
  int socket_ = -1;
};

// Sends the input, and returns all that comes back.
std::string converse(int socket, std::string_view input, std::chrono::milliseconds timeout) {
  constexpr std::size_t kLongestOutput = limits::kExtractedBytes * 4;  // Each block has its JSON around it.
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  std::string output;
  std::vector<char> buffer(65536);
  for (bool sending = true; output.size() < kLongestOutput;) {
    pollfd waiting{socket, static_cast<short>(sending ? POLLOUT : POLLIN), 0};
    poll(&waiting, 1, 20);
    base::checkpoint();
    if (std::chrono::steady_clock::now() > deadline) {
      throw base::Error(sqlstate::kProgramLimitExceeded, "reading it takes too long")
          .withDetail("The parser was stopped after " + std::to_string(timeout.count()) + " ms.")
          .withHint("The option \"timeout_ms\" gives it more time.");
    }
    const ssize_t count = sending ? send(socket, input.data(), input.size(), MSG_DONTWAIT | MSG_NOSIGNAL)
                                  : recv(socket, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
      continue;
    }
    if (count < 0 || (count == 0 && !sending)) {
      break;
    }
    if (!sending) {
      output.append(buffer.data(), count);
      continue;
    }
    input.remove_prefix(count);
    if (input.empty()) {
      shutdown(socket, SHUT_WR);
      sending = false;
    }
  }
  return output;
}

}  // namespace

Content extract(std::string_view bytes, const Extraction& how) {
  if (bytes.size() > limits::kFileBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "it is too large")
        .withDetail("The limit is " + std::to_string(limits::kFileBytes >> 20) + " MB.");
  }
  ChildProcess child({how.program, how.format, how.encoding, std::to_string(how.timeout.count() / 1000)});
  const std::string output = converse(child.socket(), bytes, how.timeout);
  const int status = child.stop();
  try {
    const auto report = nlohmann::json::parse(output);
    if (const auto error = report.find("error"); error != report.end()) {
      throw base::Error(error->at("code").get<std::string>(), error->at("message"))
          .withDetail(error->at("detail"))
          .withHint(error->at("hint"));
    }
    return report.get<Content>();
  } catch (const nlohmann::json::exception&) {
    throw base::Error(kExternalRoutineException,
                      "the parser crashed, so the file may be corrupt or need too much memory")
        .withDetail(WIFSIGNALED(status) ? "It ended with signal " + std::to_string(WTERMSIG(status)) + "."
                                        : "It ended with status " + std::to_string(WEXITSTATUS(status)) + ".");
  }
}

}  // namespace coa::document
