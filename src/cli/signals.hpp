#pragma once

#include "nablacl/run/run.hpp"

namespace nablacl::cli {

/// From now on SIGINT, SIGTERM and SIGHUP ask for a stop, and SIGUSR1 for a checkpoint. Under nohup, SIGHUP stays
/// ignored. Call it before any thread starts.
void WatchSignals();

/// What has been asked for since the last call.
Request TakeRequest();

}  // namespace nablacl::cli
