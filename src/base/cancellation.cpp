#include "base/cancellation.h"

namespace coa::base {
namespace {

void (*checkpointHandler)() = nullptr;

}  // namespace

void checkpoint() {
  if (checkpointHandler != nullptr) {
    checkpointHandler();
  }
}

void setCheckpointHandler(void (*handler)()) { checkpointHandler = handler; }

}  // namespace coa::base
