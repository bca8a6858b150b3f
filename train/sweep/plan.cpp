#include "train/sweep/plan.h"

#include "base/io/bundle.h"
#include "engine/games.h"
#include "train/run/run_folder.h"
#include "train/sweep/runs.h"

#include <fmt/ranges.h>

namespace flipstone::sweep {

namespace {

namespace fs = std::filesystem;
using train::Job;
using train::Use;

constexpr size_t kMaxVariants = 100;
constexpr size_t kMaxSeeds = 100;
constexpr size_t kMaxNameBytes = 60;
constexpr std::string_view kForEveryJob = "set.";

std::vector<uint64_t> parse_seeds(const std::vector<std::string>& texts) {
  std::vector<uint64_t> seeds;
  for (const std::string& text : texts) {
    for (const std::string_view word : io::words(text, ", ")) {
      seeds.push_back(io::parse_number<uint64_t>(word, 0, UINT64_MAX));
      if (std::ranges::count(seeds, seeds.back()) > 1) throw Error("{} is there twice", word);
    }
  }
  if (seeds.size() < 2 || seeds.size() > kMaxSeeds)
    throw Error(
        "expected a list of 2 to {} seeds, such as [1, 2, 3]; one alone cannot show how "
        "much a result owes to luck",
        kMaxSeeds);
  return seeds;
}

Schema declare(Sweep& sweep, std::string& base) {
  Schema keys;
  keys.text("base", base, "a file, or a bundled job's name", "The job that the variants change.");
  keys.list({"seeds",
             "The base and every variant are trained once with each seed.",
             "a list of 2 to 100 whole numbers",
             "N",
             {},
             [&sweep] { return Schema::Texts{fmt::format("{}", fmt::join(sweep.seeds, ", "))}; }},
            [&sweep](const Schema::Texts& texts) { sweep.seeds = parse_seeds(texts); });
  keys.word("match.network", sweep.network, {"best", "latest"}, "Which network of each run plays.");
  keys.text("match.with", sweep.keys, "player keys",
            "How both sides search, such as `search=plain,depth=4`; as in the base's final match "
            "if left out.");
  keys.number(
      "match.pairs", sweep.pairs, 1, 10'000'000,
      "Pairs of games for each variant and seed; the base's `arena.final_pairs` if left out.");
  keys.text("match.openings", sweep.openings, "a file",
            "A file with one opening a line for the matches; generated if left out.");
  return keys;
}

/// A name becomes a folder, and a cell of a spreadsheet that must not be taken for a formula.
void check_variant_name(const std::string& name, const Sweep& sweep) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c >= 0x80; };
  const auto is_allowed = [&](char c) {
    return is_letter(c) || std::string_view(" ._-+=").find(c) != std::string_view::npos;
  };
  if (name.empty() || name.size() > kMaxNameBytes || !is_letter(name[0]) ||
      !std::ranges::all_of(name, is_allowed) || io::printable(name) != name)
    throw Error(
        "{} cannot name a variant; start with a letter or a digit, and go on with those, "
        "spaces or . _ - + = for at most {} bytes",
        io::quote(name), kMaxNameBytes);
  for (const JobVariant& other : sweep.variants) {
    if (io::lower_case(other.name) == io::lower_case(name))
      throw Error("the name {} is taken by {}", io::quote(name),
                  &other == sweep.variants.data() ? "the base job" : "an earlier variant");
  }
}

void refuse_seed(const std::vector<Setting>& settings) {
  if (const std::string place = place_of(settings, {"seed"}, ""); !place.empty())
    throw Error(R"({}: a sweep sets "seed" itself, from its list of "seeds")", place);
}

void add_variant(Sweep& sweep, std::vector<Setting> settings, std::vector<Setting> own,
                 const std::vector<std::string>& modules) {
  const auto named = std::ranges::find(own, "name", &Setting::key);
  if (named == own.end() || named->values.empty())
    throw Error("{}: a variant needs a name, as in slow: {{train.learning_rate: 0.0001}}",
                own.front().place);
  const std::string name = named->values.front();
  const std::string place = named->place;
  own.erase(named);
  const bool has_module =
      name != sweep.variants.front().name && std::ranges::count(modules, name) > 0;
  if (own.empty() && !has_module && io::lower_case(name) == sweep.variants.front().name) return;
  at_place(place, [&] { check_variant_name(name, sweep); });
  refuse_seed(own);
  if (has_module) own.push_back(train::module_setting());

  std::string changes;
  for (const Setting& setting : own) {
    const std::string value = fmt::format("{}", fmt::join(setting.values, ", "));
    changes += fmt::format("{}{}={}", changes.empty() ? "" : " ", setting.key,
                           setting.is_list ? "[" + value + "]" : value);
    settings.push_back(setting);
  }
  const Job job = train::make_job(settings, place);
  warn_of_idle_keys(job, own, Use::kTrain);
  if (const GameVariant& base = sweep.variants.front().job.variant; job.variant != base)
    throw Error("{}: {} plays {}, and so cannot meet the base, which plays {}", place,
                io::quote(name), job.variant.describe(), base.describe());
  sweep.variants.push_back(
      {name, changes, job,
       has_module ? name : (job.has_module ? sweep.variants.front().module : "")});
}

/// A sweep that began before jobs had recipes goes on without them, in its new variants too.
void keep_defaults_of_runs(Sweep& sweep, const fs::path& folder) {
  Job base = sweep.variants.front().job;
  base.seed = sweep.seeds.front();
  base.settings.push_back({"seed", {std::to_string(base.seed)}});
  const Job kept =
      train::job_for_folder({folder / run_path(sweep.variants.front(), base.seed)}, base);
  if (fingerprint_of(kept) == fingerprint_of(base)) return;
  for (JobVariant& variant : sweep.variants)
    variant.job = without_recipe(variant.job, kept.network);
}

/// Fills in what the file leaves out, and finds its faults before the training rather than after.
void settle_matches(Sweep& sweep, const std::vector<Setting>& settings) {
  const Job& base = sweep.variants.front().job;
  const auto game = make_game(base.variant);
  if (sweep.pairs == 0) sweep.pairs = base.arena.final_pairs;
  if (sweep.keys.empty()) sweep.keys = base.arena.search_keys(base.arena.final_limits());
  at_place(place_of(settings, {"match.openings"}, ""),
           [&] { records::load_openings(*game, sweep.openings); });
  at_place(place_of(settings, {"match.with"}, ""), [&] {
    const players::Spec spec = players::parse_keys("network", sweep.keys);
    players::in_memory(*game, network::initial_model(*game, base.network, Random(1)), spec);
    if (std::ranges::any_of(sweep.variants, [](const auto& each) { return each.job.has_module; }))
      players::check_function_keys(spec);
  });
}

}  // namespace

Sweep load_sweep(const fs::path& path, const fs::path& folder,
                 const std::vector<std::string>& overrides,
                 const std::vector<std::string>& modules) {
  const yaml::Sections sections =
      yaml::split_sections(yaml::load_settings(path, "variants"), "variants", kMaxVariants);
  if (place_of(sections.rest, {"base"}, "").empty() && sections.items.empty())
    throw Error(R"({}: is no sweep, which has the keys "base" and "variants")", path.string());
  Sweep sweep;

  std::string base;
  const Schema keys = declare(sweep, base);
  std::vector<Setting> shared;
  for (const Setting& setting : sections.rest) {
    if (setting.key.starts_with(kForEveryJob)) {
      shared.emplace_back(setting).key.erase(0, kForEveryJob.size());
    } else if (setting.key != "set" || !setting.values.empty()) {
      keys.apply(setting);
    }
  }
  if (base.empty()) throw Error(R"({}: the key "base" is missing; it names a job)", path.string());
  shared = yaml::with_overrides(shared, overrides);
  refuse_seed(shared);

  const fs::path file = train::find_base(path, base);
  std::vector<Setting> settings =
      at_place(place_of(sections.rest, {"base"}, ""), [&] { return train::job_settings(file); });
  settings.insert(settings.end(), shared.begin(), shared.end());
  const bool has_module = std::ranges::count(modules, "base") > 0;
  if (has_module) settings.push_back(train::module_setting());
  sweep.variants.push_back(
      {"base", "", train::make_job(settings, file.string()), has_module ? "base" : ""});
  warn_of_idle_keys(sweep.variants.front().job, settings, Use::kTrain);
  for (const std::vector<Setting>& own : sections.items) add_variant(sweep, settings, own, modules);
  for (const std::string& name : modules) {
    if (std::ranges::count(sweep.variants, name, &JobVariant::module) == 0)
      add_variant(sweep, settings, {{"name", {name}, false, "models="}}, modules);
  }
  if (sweep.variants.size() == 1)
    throw Error(R"({}: "variants" is missing, or has none but the base)", path.string());
  keep_defaults_of_runs(sweep, folder);
  settle_matches(sweep, sections.rest);
  return sweep;
}

std::string sweep_reference() {
  Sweep sweep;
  std::string base;
  return declare(sweep, base).reference() +
         "| `variants` | For each name, the keys of the job that it changes. | at most 100 "
         "sections | |\n"
         "| `set` | Keys of the job that hold for the base and for every variant. | a section | "
         "|\n";
}

}  // namespace flipstone::sweep
