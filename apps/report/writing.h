#pragma once

#include "base/io/json.h"
#include "base/options/schema.h"

namespace flipstone::report {

/// What `flipstone report` takes. declare() says what each field means.
struct Options {
  std::vector<std::string> folders;
  std::string out = "report.html";

  void declare(Schema& keys);
};

/// Writes the page of some runs or of one model, or the runs' strength chart. Returns `out`.
io::Json write_report(const Options& options);

}  // namespace flipstone::report
