// The commands that write files of games.

#include "apps/cli/command.h"
#include "base/io/terminal.h"
#include "selfplay/writing.h"
#include "train/run/convert.h"

namespace flipstone::cli {
namespace {

struct ConvertCommand {
  train::ConvertOptions options;
  ResultPrinter printer;

  void declare(Schema& keys) {
    options.declare(keys);
    printer.declare(keys);
  }

  ExitCode run() const {
    const io::Json result = train::convert_games(options);
    printer.print(result,
                  fmt::format("Wrote {} games to {}, and skipped {}\n", result["games"].dump(),
                              options.out, result["skipped"].dump()));
    return kDone;
  }
};

struct SelfplayCommand {
  selfplay::Options options;
  ResultPrinter printer;

  void declare(Schema& keys) {
    options.declare(keys);
    printer.declare(keys);
  }

  ExitCode run() const {
    on_ranks(options.threads, [&](cluster::Executor& executor) {
      const io::Json result = selfplay::write_games(options, {}, executor);
      printer.print(result, fmt::format("Wrote {} games to {} in {}\n", options.games, options.out,
                                        io::duration_text(result["seconds"])));
    });
    return kDone;
  }
};

struct LabelCommand {
  selfplay::LabelOptions options;
  ResultPrinter printer;

  void declare(Schema& keys) {
    options.declare(keys);
    printer.declare(keys);
  }

  ExitCode run() const {
    on_ranks(options.threads, [&](cluster::Executor& executor) {
      const io::Json result = selfplay::write_labels(options, {}, executor);
      printer.print(result,
                    fmt::format("Labelled {} positions of {} games in {}\n",
                                result["positions"].dump(), result["games"].dump(), options.out));
    });
    return kDone;
  }
};

}  // namespace

Command label_command() {
  return make_command<LabelCommand>(
      "label", "Score the positions of games with a stronger player",
      "mine.games --player reversi-pattern,depth=8 --out taught.games");
}

Command convert_command() {
  return make_command<ConvertCommand>("convert",
                                      "Write games in another format, or as training samples",
                                      "2024.wtb 2025.wtb --out samples.npz");
}

Command selfplay_command() {
  return make_command<SelfplayCommand>(
      "selfplay", "Write the games of a player against itself",
      "--player models/reversi.safetensors,depth=3 --games 5000 --out mine.games");
}

}  // namespace flipstone::cli
