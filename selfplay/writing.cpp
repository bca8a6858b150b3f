#include "selfplay/writing.h"
#include <fmt/ranges.h>
#include "base/io/journal.h"
#include "base/io/scope.h"
#include "engine/games.h"
#include "engine/players/external/external.h"
#include "engine/records/game_writer.h"
#include "engine/records/import.h"
#include "engine/records/outputs.h"

namespace flipstone::selfplay {
namespace {

players::Factory load_player(const Options& options, players::Loader& loader) {
  players::Spec spec = players::parse_spec(options.player);
  if (options.temperature == 0) {
    if (options.policy) throw Error("--policy needs --temperature");
    return loader.load(options.variant, spec);
  }
  const double blend = std::exchange(spec.blend, 0);
  if (const std::string keys = keys_text(spec); !keys.empty())
    io::warn(fmt::format("--temperature draws moves without a search, so {} has no effect",
                         keys.substr(1)));
  return loader.load(options.variant,
                     {.source = spec.source,
                      .name = spec.name,
                      .mode = search::Mode::kPlain,
                      .blend = blend,
                      .temperature = options.temperature,
                      .policy = options.policy.value_or(search::PolicySource::kValues),
                      .text = spec.text});
}

io::Fingerprint fingerprint_of(const Plan& plan) {
  const auto& [fewest, most, balance, random_moves, detours, scattered, noise, concentration,
               drawn] = plan.exploration;
  const players::Spec& spec = plan.player.spec;
  io::Fingerprint fingerprint = {
      {"game", plan.player.game->variant().describe()},
      {"player", plan.player.identity()},
      {"sampling", fmt::format("{} {}", spec.temperature, static_cast<int>(spec.policy))},
      {"exploration",
       fmt::format("{} {} {} {} {} {}", fewest, most, balance, random_moves, detours, scattered)},
      {"openings", std::to_string(records::checksum_of(plan.openings))},
      {"seed", std::to_string(plan.seed.state())},
      {"search", std::to_string(plan.player.search_version())}};
  if (noise > 0 || drawn > 0)
    fingerprint["mcts"] = fmt::format("{} {} {}", noise, concentration, drawn);
  return fingerprint;
}

/// Games of one player that go to a file in order, and to a journal until that is whole.
struct Series {
  const players::Factory& player;
  std::string out;
  size_t count;
  /// What the journal is of: its format, and then its fingerprint.
  const char* format;
  io::Fingerprint fingerprint;

  /// `start(done)` gives the map over the games that the journal lacks.
  void write(records::GameWriter& writer, const auto& task, int threads, const auto& start,
             const std::function<void(const records::GameRecord&)>& see = {}) const {
    const double scale = player.margin_scale();
    const io::Progress progress;
    size_t done = 0;
    const auto put = [&](records::GameRecord record) {
      if (see) see(record);
      writer.write(*player.game, {.record = std::move(record),
                                  .black = player.spec.name,
                                  .white = player.spec.name,
                                  .margin_scales = {scale, scale}});
      progress.count("game", ++done, count);
    };
    const std::string text = io::text_of(fingerprint);
    std::optional<io::ResumeFolder> resume;
    std::optional<io::Journal> journal;
    if (!io::is_stream(out) && player.is_known() && !is_external(player.spec))
      journal.emplace(resume.emplace(out).path() / io::kept_name(text), format + text);
    writer.fill([&] {
      for (std::optional<std::string> kept; journal && done < count && (kept = journal->read());)
        put(task.decode(*kept));
      if (done > 0) io::note(fmt::format("Resuming after {} games", done));
      cluster::with_threads(threads, [&] {
        start(done).run([&](records::GameRecord record) {
          if (journal) journal->append(task.encode(record));
          put(std::move(record));
        });
      });
    });
    if (resume) resume->finish({text});
  }
};

/// The games of a stream as a teacher takes them: on its own scale.
std::optional<std::string> next_bytes(records::GameStream& games, const players::Factory& teacher) {
  std::optional<records::PlayedGame> played = games.next();
  if (!played) return std::nullopt;
  records::rescale(
      games.game(), played->record, played->margin_scales,
      teacher.margin_scale() > 0 ? teacher.margin_scale() : games.game().defaults().margin_scale);
  std::string bytes;
  records::put_game(bytes, played->record);
  return bytes;
}

}  // namespace

void Options::declare(Schema& keys) {
  declare_variant(keys, variant);
  keys.text("player", player, "a player", "Who plays both sides.").required();
  keys.text("out", out, "a file",
            fmt::format("The games, in the format of its ending: {}.",
                        fmt::join(records::written_endings(), ", ")))
      .required();
  keys.number("games", games, 1, 2'000'000, "How many games to play.");
  keys.number("seed", seed, 0, UINT64_MAX, "Chooses the random moves.");
  keys.text("openings", openings, "a file",
            "Start each game from one of these, before its random moves.");
  keys.number("opening_plies", exploration.max_opening_plies, 0, 50,
              "The most random moves that open a game.");
  const auto has_no_search = [this] {
    const players::Spec spec = players::parse_spec(player);
    return temperature > 0 || (is_built_in(spec) && io::lower_case(spec.source) != "baseline");
  };
  keys.number("random_moves", exploration.random_moves, 0, 1,
              "The chance that a later searched move is random.")
      .idle_if(has_no_search, "it replaces searched moves, and there are none");
  keys.number("opening_balance", exploration.opening_balance, 0, 1,
              "Draw an opening again if its value is further from 0 than this.");
  keys.number("scattered_openings", exploration.scattered, 0, 1,
              "The share of the openings whose stones may lie anywhere.");
  keys.idle_if(
      [this] { return temperature > 0 || players::parse_spec(player).mode != search::Mode::kMcts; },
      "the player does not search by mcts", [&] { exploration.declare_mcts(keys, ""); });
  keys.number("temperature", temperature, 0.001, 100,
              "Draw moves from the player's policy, and record their probability.");
  keys.choice("policy", policy, {"values", "head"},
              "What that policy is made from; values if left out.");
  declare_threads(keys, threads);
}

io::Json write_games(const Options& options, players::Loader loader, cluster::Executor& executor) {
  Plan plan{load_player(options, loader), Random(options.seed), options.exploration};
  const Game& game = *plan.player.game;
  const players::Spec& spec = plan.player.spec;
  plan.exploration.min_opening_plies =
      std::min(plan.exploration.min_opening_plies, plan.exploration.max_opening_plies);
  plan.openings = records::load_openings(game, options.openings);
  records::GameWriter writer(options.out, records::kOwnFormat);
  writer.check(game);
  writer.check_room(options.games, spec.mode == search::Mode::kMcts ? records::kMaxVisited : 0);
  const records::OutputGate gate({{"--out", options.out, records::written_endings()}});

  const io::Stopwatch clock;
  const GameTask task = game_task(plan);
  Series{plan.player, options.out, options.games, "flipstone-selfplay 1\n", fingerprint_of(plan)}
      .write(writer, task, options.threads,
             [&](size_t done) { return cluster::OrderedMap(executor, task, done, options.games); });
  return {{"games", options.games}, {"seconds", clock.seconds()}, {"out", options.out}};
}

void LabelOptions::declare(Schema& keys) {
  declare_variant(keys, variant);
  keys.texts("FILE", files, "a file", records::readable_formats()).required();
  keys.text("player", player, "a player", "The teacher: any player that gives scores.").required();
  keys.text("out", out, "a file", "The .games file to write.").required();
  keys.number("share", labelling.share, 0.0001, 1,
              "The chance that a position gets a label; the others keep their scores.");
  keys.number("softness", labelling.softness, 0, 1,
              "Share the policy among the moves within about this of the best, in logits.");
  keys.number("seed", seed, 0, UINT64_MAX, "Chooses the positions.");
  declare_threads(keys, threads);
}

io::Json write_labels(const LabelOptions& options, players::Loader loader,
                      cluster::Executor& executor) {
  const players::Spec spec = players::parse_spec(options.player);
  GameVariant named = records::variant_in(options.files, options.variant);
  loader.complete(named, spec);
  records::GameStream games(options.files, named);
  const Teacher teacher{loader.load(games.game(), spec), options.labelling};
  if (!teacher.player.searches) throw Error("--player: {} gives no scores", io::quote(spec.text));
  if (options.labelling.softness > 0 && (!teacher.player.is_network || spec.blend > 0))
    throw Error("--softness is in a network's logits, and {} has none", io::quote(spec.text));
  records::GameWriter writer(options.out, records::kOwnFormat);
  const records::OutputGate gate({{"--out", options.out, {".games"}}});

  size_t count = 0;
  uint32_t crc = 0;
  for (std::optional<std::string> bytes; (bytes = next_bytes(games, teacher.player)); ++count)
    crc = io::checksum(*bytes, crc);
  if (count == 0) throw Error("{}: there is no game", fmt::join(options.files, ", "));
  writer.check(games.game());
  writer.check_room(count, options.labelling.softness > 0 || spec.mode == search::Mode::kMcts
                               ? records::kMaxVisited
                               : 1);

  const auto task = label_task(teacher, Random(options.seed));
  const auto start = [&](size_t done) {
    for (size_t i = 0; i < done; ++i) games.next();
    return cluster::OrderedMap<LabelRequest, records::GameRecord>(
        executor, task, [&, done]() mutable -> std::optional<LabelRequest> {
          const std::optional<std::string> bytes =
              done < count ? next_bytes(games, teacher.player) : std::nullopt;
          if (!bytes) return std::nullopt;
          return LabelRequest{done++, {bytes->begin(), bytes->end()}};
        });
  };
  const io::Fingerprint fingerprint = {
      {"game", games.game().variant().describe()},
      {"games", fmt::format("{} {}", count, crc)},
      {"player", teacher.player.identity()},
      {"labels",
       fmt::format("{} {} {}", options.labelling.share, options.labelling.softness, options.seed)},
      {"search", std::to_string(teacher.player.search_version())}};
  int64_t positions = 0;
  Series{teacher.player, options.out, count, "flipstone-label 1\n", fingerprint}.write(
      writer, task, options.threads, start, [&](const records::GameRecord& record) {
        positions += std::ranges::count_if(record.plies, &records::Ply::is_label);
      });
  return {{"games", count}, {"positions", positions}, {"out", options.out}};
}

}  // namespace flipstone::selfplay
