// The commands that show pages.

#include "apps/cli/command.h"
#include "apps/report/writing.h"
#include "apps/server/http.h"

namespace flipstone::cli {
namespace {

struct ReportCommand {
  report::Options options;
  ResultPrinter printer;

  void declare(Schema& keys) {
    options.declare(keys);
    printer.declare(keys);
  }

  ExitCode run() const {
    printer.print(report::write_report(options), options.out + "\n");
    return kDone;
  }
};

struct ServeCommand {
  std::vector<std::string> sources;
  int port = 8642;

  void declare(Schema& keys) {
    keys.texts("MODEL", sources, "a file",
               "Models to play; or run folders, whose curves are shown and whose checkpoints can "
               "be played.");
    keys.number("port", port, 0, 65535, "On 127.0.0.1; 0 for any free one.");
  }

  ExitCode run() const {
    server::serve(sources, port, [](int taken) {
      fmt::print("http://127.0.0.1:{}/\n", taken);
      (void)std::fflush(stdout);
      io::note("Open that in a browser. Ctrl-C stops the server.");
    });
    return kDone;
  }
};

}  // namespace

Command report_command() {
  return make_command<ReportCommand>("report", "Overlay the curves of runs in one page",
                                     "runs/reversi runs/reversi-pg --out both.html");
}

Command serve_command() {
  return make_command<ServeCommand>("serve", "Play and study in a browser, and watch runs",
                                    "runs/reversi");
}

}  // namespace flipstone::cli
