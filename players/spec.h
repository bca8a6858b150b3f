#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.h"
#include "players/player.h"

namespace flipstone::players {

/// The text `SOURCE[,key=value...]` that names a player.
struct Spec {
  std::string source;
  /// For reports. The whole text, unless it gives a name.
  std::string name{};
  std::optional<search::Mode> mode{};
  search::Limits limits{};
  std::optional<int> exact{};
  double blend = 0;
  std::optional<Clock> clock{};
  /// The seconds that another program may take over an answer.
  std::optional<double> timeout{};
  /// Set by a protocol, not by the text.
  size_t max_bytes = search::Options().max_bytes;
  /// As the user gave it, for messages.
  std::string text{};
};

/// The values of `search=`, in the order of search::Mode.
const std::vector<std::string>& mode_names();

/// Takes known keys off the right end, so that the source may hold commas. Throws on a bad value.
Spec parse_spec(std::string_view text);

/// Its keys but the name, each after a comma, in a fixed order.
std::string keys_text(const Spec& spec);

/// As if its text had ended in that depth.
Spec with_depth(Spec spec, int depth);

/// Runs `action`, and names the player in front of the message of any Error that it throws.
template <class Action>
auto for_player(const Spec& spec, const Action& action) {
  return at_place("player " + io::quote(spec.text.empty() ? spec.source : spec.text), action);
}

/// Throws if the source ends in what looks like a misspelt key.
void reject_unknown_key(const Spec& spec);

}  // namespace flipstone::players
