#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "arena/ratings.h"
#include "arena/summary.h"
#include "cli/match_runner.h"
#include "pipeline/run_folder.h"

namespace flipstone::cli {
namespace {

constexpr size_t kMaxPlayers = 200;

/// The players that were listed, the anchor if it is not among them, and the run's checkpoints.
std::vector<std::string> list_players(const Arguments& arguments, const std::string& anchor) {
  std::vector<std::string> texts = arguments.all("PLAYER");
  if (std::ranges::count(texts, anchor) == 0) texts.push_back(anchor);
  if (arguments.has("--run")) {
    const auto files = pipeline::stored_checkpoints(arguments.text("--run"));
    if (files.empty()) throw Error("{}: holds no checkpoint yet", arguments.text("--run"));
    const size_t count =
        std::min(files.size(), arguments.number<size_t>("--checkpoints", 8, 1, kMaxPlayers));
    for (size_t i = 1; i <= count; ++i) {
      const auto& [generation, path] = files[i * files.size() / count - 1];
      texts.push_back(fmt::format("{},{}{}name=generation {}", path.string(),
                                  arguments.text("--with"), arguments.has("--with") ? "," : "",
                                  generation));
    }
  } else if (arguments.has("--with") || arguments.has("--checkpoints")) {
    throw Error("--with and --checkpoints need --run");
  }
  if (texts.size() < 2 || texts.size() > kMaxPlayers)
    throw Error("a tournament needs 2 to {} players, not {}", kMaxPlayers, texts.size());
  return texts;
}

/// The first baseline that was listed, at whatever depth.
std::string choose_anchor(const Arguments& arguments) {
  for (const std::string& text : arguments.all("PLAYER")) {
    const players::Spec spec =
        at_place("player " + io::quote(text), [&] { return players::parse_spec(text); });
    if (io::lower_case(spec.source) == "baseline") return arguments.text("--anchor", text);
  }
  return arguments.text("--anchor", "baseline");
}

struct Standing {
  std::string name;
  arena::Rating rating;
  arena::Pentanomial pairs{};
};

std::vector<Standing> standings(const std::vector<players::Entrant>& entrants,
                                const std::vector<arena::Pairing>& pairings, size_t anchor) {
  std::vector<Standing> table;
  for (const arena::Rating& rating : arena::rate(entrants.size(), pairings, anchor))
    table.push_back({entrants[table.size()].name, rating});
  for (const auto& [first, second, pairs] : pairings) {
    for (size_t i = 0; i < pairs.size(); ++i) {
      table[first].pairs[i] += pairs[i];
      table[second].pairs[pairs.size() - 1 - i] += pairs[i];
    }
  }
  std::ranges::stable_sort(table, std::greater(),
                           [](const Standing& row) { return row.rating.elo; });
  return table;
}

void print_as_json(const std::vector<Standing>& table, const std::string& anchor,
                   const std::vector<arena::SuiteEntry>& entries) {
  nlohmann::ordered_json json = {{"anchor", anchor}};
  for (const auto& [name, rating, pairs] : table) {
    json["players"].push_back({{"name", name},
                               {"elo", rating.elo},
                               {"elo_low", rating.low},
                               {"elo_high", rating.high},
                               {"pairs", arena::pair_count(pairs)},
                               {"score", arena::estimate_score(pairs).score}});
  }
  for (const arena::SuiteEntry& entry : entries)
    json["matches"].push_back(arena::match_json(entry.result));
  print_json(json);
}

std::vector<std::vector<std::string>> rows_of(const std::vector<Standing>& table,
                                              const std::string& anchor) {
  std::vector<std::vector<std::string>> rows = {
      {"Player", "Elo", "95% interval", "Pairs", "Score"}};
  for (const auto& [name, rating, pairs] : table) {
    rows.push_back(
        {name, fmt::format("{:+.0f}", rating.elo),
         name == anchor ? "anchor" : fmt::format("[{:+.0f}, {:+.0f}]", rating.low, rating.high),
         std::to_string(arena::pair_count(pairs)),
         fmt::format("{:.1f}%", 100 * arena::estimate_score(pairs).score)});
  }
  return rows;
}

ExitCode run_tournament(const Arguments& arguments) {
  const std::string anchor_text = choose_anchor(arguments);
  const std::vector<std::string> texts = list_players(arguments, anchor_text);
  const size_t anchor = std::ranges::find(texts, anchor_text) - texts.begin();
  const auto game = chosen_game(arguments, texts);
  std::vector<players::Entrant> entrants;
  for (const std::string& text : texts) {
    entrants.push_back(players::load_entrant(game, text));
    if (std::ranges::count(entrants, entrants.back().name, &players::Entrant::name) > 1)
      throw Error("two players are named {}; give one a name=", io::quote(entrants.back().name));
  }

  // One match is planned from the flags, and the others are its copies.
  const Variant& variant = game->variant();
  const pipeline::Suite suite = pipeline::make_suite(
      {{"game", {variant.game}},
       {"size", {std::to_string(variant.size)}},
       {"rule", {variant.rule}},
       {"candidate", {"random"}},
       {"pairs", {"50"}}},
      flag_settings(arguments, {"--pairs", "--openings", "--seed"}), "tournament");
  for (const std::string& note : suite.notes) fmt::print(stderr, "{}\n", note);
  check_outputs(arguments, {"--games-out", "--report"}, {"--openings"});

  std::vector<pipeline::MatchPlan> plans;
  std::vector<arena::Pairing> pairings;
  for (size_t second = 1; second < entrants.size(); ++second) {
    for (size_t first = 0; first < (arguments.has("--gauntlet") ? 1 : second); ++first) {
      pairings.push_back({first, second});
      pipeline::MatchPlan& plan = plans.emplace_back(suite.matches.front());
      plan.name = entrants[first].name + " against " + entrants[second].name;
      plan.match.candidate = entrants[first];
      plan.match.opponent = entrants[second];
      // The intervals take the matches to be independent, so each has openings of its own.
      plan.reseed(Random(plan.seed).child(first).child(second).next());
    }
  }
  const std::vector<arena::SuiteEntry> entries = play_matches(arguments, plans);
  for (size_t i = 0; i < entries.size(); ++i) pairings[i].pairs = entries[i].result.pentanomial;
  const std::vector<Standing> table = standings(entrants, pairings, anchor);
  const auto rows = rows_of(table, entrants[anchor].name);
  if (arguments.has("--json")) {
    print_as_json(table, entrants[anchor].name, entries);
  } else {
    fmt::print("{}\n{}", io::table(arena::suite_rows(entries)), io::table(rows));
  }
  write_report(arguments, entries, rows);
  return kDone;
}

}  // namespace

Command tournament_command() {
  return {
      "tournament",
      "Rate several players, or a run's checkpoints",
      "random baseline,depth=3 models/reversi.safetensors,depth=3 --pairs 100",
      with_match_options({
          {"PLAYER", "PLAYER...", "The players", Option::Kind::kRepeated},
          {"--run", "DIR", "Add checkpoints of this run"},
          {"--checkpoints", "N", "How many, evenly spaced (default: 8)"},
          {"--with", "KEYS", "Their keys, such as search=plain,depth=3"},
          {"--gauntlet", "", "The first player meets each other one; else all meet all",
           Option::Kind::kFlag},
          {"--anchor", "PLAYER", "Who has 0 Elo; it joins if it is not listed (default: baseline)"},
          {"--pairs", "N", "Pairs per match (default: 50)"},
      }),
      run_tournament,
      /*spreads=*/true};
}

}  // namespace flipstone::cli
