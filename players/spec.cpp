#include "players/spec.h"

#include <algorithm>
#include <map>
#include <set>

#include "io/text.h"

namespace flipstone::players {
namespace {

using Setter = void (*)(Spec&, std::string_view);

const std::map<std::string, Setter>& keys() {
  static const std::map<std::string, Setter> setters = {
      {"depth",
       [](Spec& spec, std::string_view text) {
         spec.limits.depth = io::parse_number(text, 1, search::kMaxDepth);
       }},
      {"nodes",
       [](Spec& spec, std::string_view text) {
         spec.limits.nodes = io::parse_number<uint64_t>(text, 1, 1'000'000'000'000);
       }},
      {"ms", [](Spec& spec,
                std::string_view text) { spec.limits.ms = io::parse_number(text, 1, 86'400'000); }},
      {"search",
       [](Spec& spec, std::string_view text) {
         spec.mode = static_cast<search::Mode>(io::parse_choice(text, mode_names()));
       }},
      {"exact",
       [](Spec& spec, std::string_view text) { spec.exact = io::parse_number(text, 0, 64); }},
      {"blend",
       [](Spec& spec, std::string_view text) { spec.blend = io::parse_number(text, 0.0, 1.0); }},
      {"tc",
       [](Spec& spec, std::string_view text) {
         const size_t plus = text.find('+');
         spec.clock = {io::parse_number(text.substr(0, plus), 0.001, 1e6),
                       plus == std::string_view::npos
                           ? 0
                           : io::parse_number(text.substr(plus + 1), 0.0, 1e6)};
       }},
      {"timeout", [](Spec& spec,
                     std::string_view text) { spec.timeout = io::parse_number(text, 0.001, 1e6); }},
      {"name", [](Spec& spec, std::string_view text) { spec.name = text; }},
  };
  return setters;
}

struct Setting {
  std::string key;
  std::string_view value;
  std::string_view before;
};

std::optional<Setting> last_setting(std::string_view text) {
  const size_t comma = text.rfind(',');
  const size_t equals = text.find('=', comma);
  if (equals == std::string_view::npos) return std::nullopt;
  // A comma between quotes belongs to a command.
  for (const char quote : {'"', '\''}) {
    const bool is_open = std::ranges::count(text.substr(0, comma), quote) % 2 != 0;
    if (is_open && text.find(quote, comma) != std::string_view::npos) return std::nullopt;
  }
  return Setting{io::lower_case(io::trim(text.substr(comma + 1, equals - comma - 1))),
                 io::trim(text.substr(equals + 1)), io::trim(text.substr(0, comma))};
}

}  // namespace

const std::vector<std::string>& mode_names() {
  static const std::vector<std::string> names = {"plain", "full", "mcts"};
  return names;
}

Spec parse_spec(std::string_view text) {
  text = io::trim(text);
  Spec spec{.source = "", .name = std::string(text), .text = std::string(text)};
  for_player(spec, [&] {
    std::set<std::string> given;
    for (auto setting = last_setting(text); setting && keys().contains(setting->key);
         setting = last_setting(text)) {
      if (!given.insert(setting->key).second) throw Error("{} is given twice", setting->key);
      at_place(setting->key, [&] { keys().at(setting->key)(spec, setting->value); });
      text = setting->before;
    }
    if (text.empty()) throw Error("names no player");
  });
  spec.source = text;
  return spec;
}

Spec with_depth(Spec spec, int depth) {
  const std::string text = fmt::format("{},depth={}", spec.text, depth);
  if (spec.name == spec.text) spec.name = text;
  spec.text = text;
  spec.limits.depth = depth;
  return spec;
}

void reject_unknown_key(const Spec& spec) {
  const std::optional<Setting> setting = last_setting(spec.source);
  if (!setting) return;
  std::vector<std::string> names;
  for (const auto& key : keys()) names.push_back(key.first);
  throw Error("unknown key {}; did you mean \"{}\"?", io::quote(setting->key),
              io::nearest(setting->key, names));
}

}  // namespace flipstone::players
