#include <nanobind/stl/variant.h>

#include "apps/python/batching.h"
#include "apps/python/callbacks.h"
#include "apps/report/reports.h"
#include "apps/report/run_report.h"
#include "apps/report/writing.h"
#include "arena/suite.h"
#include "arena/tournament.h"
#include "base/io/json.h"
#include "base/io/scope.h"
#include "engine/api/position_state.h"
#include "engine/games.h"
#include "engine/players/analysis.h"
#include "selfplay/writing.h"
#include "train/run/run_folder.h"
#include "train/sweep/sweep.h"

namespace flipstone::python {
namespace {

/// A list is for an option that may be repeated.
using Keywords = std::map<std::string, std::variant<std::string, Schema::Texts>>;

void set_options(const Keywords& keywords, auto&... options) {
  Schema keys;
  (options.declare(keys), ...);
  std::vector<Setting> settings;
  for (const auto& [name, value] : keywords) {
    const auto* list = std::get_if<Schema::Texts>(&value);
    if (list == nullptr) {
      settings.push_back({name, {std::get<std::string>(value)}, false, name});
    } else if (!list->empty()) {
      settings.push_back({name, *list, true, name});
    }
  }
  keys.apply(settings);
}

/// One command or analysis, with the players that Python gives it.
class Session {
 public:
  Session() {
    loader_.stop_when([this] { return thread_.is_stopping(); });
  }

  void add_network(const std::string& source, const Network& network) {
    loader_.provide(source, network.model);
  }

  void add_function(const std::string& source, const std::string& keys, const GameVariant& variant,
                    const nb::object& function, double margin_scale) {
    const players::Spec spec = players::parse_spec(source + keys);
    players::for_player(spec, [&] { players::check_function_keys(spec); });
    const auto game = make_game(variant);
    loader_.provide(source, game->variant(),
                    make_function_evaluator(thread_, *game, function, margin_scale));
    executor_ = &fibers();
  }

  std::string arena(const Keywords& keywords) {
    return run([&] {
      arena::SuiteOptions options;
      set_options(keywords, options);
      return arena::run_suite(options, {loader_, *executor_, report::match_report}).json();
    });
  }

  std::string selfplay(const Keywords& keywords) {
    return run([&] {
      selfplay::Options options;
      set_options(keywords, options);
      return selfplay::write_games(options, loader_, *executor_);
    });
  }

  std::string label(const Keywords& keywords) {
    return run([&] {
      selfplay::LabelOptions options;
      set_options(keywords, options);
      return selfplay::write_labels(options, loader_, *executor_);
    });
  }

  /// `maker` is None unless the checkpoints are those of a module.
  std::string tournament(const Keywords& keywords, const nb::object& maker) {
    const auto module = maker.is_none() ? nullptr : make_user_module(thread_, maker);
    return run([&] {
      arena::TournamentOptions options;
      train::CheckpointChoice checkpoints;
      set_options(keywords, options, checkpoints);
      const std::vector<players::Spec> specs = checkpoints.specs();
      if (module) add_checkpoints(checkpoints.folder, specs, module);
      return arena::run_tournament(options, specs, {loader_, *executor_, report::match_report})
          .json();
    });
  }

  std::string train(const Keywords& keywords, const nb::object& maker) {
    const auto module = make_user_module(thread_, maker);
    return run([&] {
      train::TrainOptions options;
      set_options(keywords, options);
      return options.json(train::train_job(options, report::make_run_reporter, *executor_, module));
    });
  }

  std::string sweep(const Keywords& keywords, const std::map<std::string, nb::object>& makers) {
    sweep::Environment environment{loader_, *executor_, report::make_run_reporter,
                                   report::sweep_report};
    for (const auto& [name, maker] : makers)
      environment.modules[name] = make_user_module(thread_, maker);
    return run([&] {
      sweep::Options options;
      set_options(keywords, options);
      return sweep::run_sweep(options, environment).json();
    });
  }

  std::string report(const Keywords& keywords) {
    return run([&] {
      report::Options options;
      set_options(keywords, options);
      return report::write_report(options);
    });
  }

  std::string analyze(const std::string& player, const Position& position,
                      std::optional<size_t> lines) {
    const Position::State& state = position.state();
    return run([&] {
      const players::Factory factory = loader_.load(*state.game, players::parse_spec(player));
      if (lines) require_analyst(factory);
      return analysis_json(state.live,
                           players::analyze(*factory.make_player(), state.live,
                                            {.lines = lines, .is_network = factory.is_network}));
    });
  }

 private:
  void add_checkpoints(const std::string& folder, const std::vector<players::Spec>& specs,
                       const std::shared_ptr<const train::UserModule>& module) {
    if (folder.empty()) throw Error("model= needs run=, whose checkpoints it plays");
    train::Job job = train::stored_job({folder});
    job.module = module;
    for (const players::Spec& spec : specs) {
      players::for_player(spec, [&] { players::check_function_keys(spec); });
      provide(loader_, job, spec.source, load_weights(job, spec.source));
    }
    executor_ = &fibers();
  }

  /// Returns the work's result as text.
  std::string run(const std::function<io::Json()>& work) {
    std::string answer;
    in_scope([&] {
      thread_.run([&, scope = io::Scope::current()] {
        const io::Scope::Member member(scope);
        answer = io::json_text(work());
      });
    });
    return answer;
  }

  HostThread thread_;
  players::Loader loader_;
  cluster::Executor* executor_ = &cluster::threads();
};

}  // namespace

void bind_session(nb::module_& module) {
  nb::class_<Session>(module, "Session")
      .def(nb::init<>())
      .def("add_network", &Session::add_network)
      .def("add_function", &Session::add_function)
      .def("arena", &Session::arena)
      .def("selfplay", &Session::selfplay)
      .def("label", &Session::label)
      .def("tournament", &Session::tournament, "keywords"_a, "maker"_a.none())
      .def("train", &Session::train)
      .def("sweep", &Session::sweep)
      .def("report", &Session::report)
      .def("analyze", &Session::analyze, "player"_a, "position"_a, "lines"_a.none());
}

}  // namespace flipstone::python
