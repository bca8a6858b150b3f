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
  Setting setting{io::lower_case(io::trim(text.substr(comma + 1, equals - comma - 1))),
                  io::trim(text.substr(equals + 1)), io::trim(text.substr(0, comma))};
  // So does one that further words of the command follow.
  const bool in_command = setting.before.find(':') != std::string_view::npos &&
                          setting.key != "name" &&
                          setting.value.find_first_of(" \t") != std::string_view::npos;
  return in_command ? std::nullopt : std::optional(setting);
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

std::string keys_text(const Spec& spec) {
  std::string text;
  const auto add = [&](const char* key, bool is_given, const auto& value) {
    if (is_given) text += fmt::format(",{}={}", key, value);
  };
  add("search", spec.mode.has_value(),
      mode_names()[static_cast<size_t>(spec.mode.value_or(search::Mode::kPlain))]);
  add("depth", spec.limits.depth > 0, spec.limits.depth);
  add("nodes", spec.limits.nodes > 0, spec.limits.nodes);
  add("ms", spec.limits.ms > 0, spec.limits.ms);
  add("exact", spec.exact.has_value(), spec.exact.value_or(0));
  add("blend", spec.blend > 0, spec.blend);
  if (spec.clock)
    add("tc", true,
        spec.clock->increment > 0 ? fmt::format("{}+{}", spec.clock->seconds, spec.clock->increment)
                                  : fmt::format("{}", spec.clock->seconds));
  add("timeout", spec.timeout.has_value(), spec.timeout.value_or(0));
  return text;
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
  throw Error("unknown key {}; {}", io::quote(setting->key), io::suggestion(setting->key, names));
}

}  // namespace flipstone::players
