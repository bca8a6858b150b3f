#include "pipeline/run_state.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/bytes.h"

namespace flipstone::pipeline {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kFormat = "flipstone-run";
constexpr int kVersion = 1;
constexpr int kMaxGeneration = 1'000'000;

Json to_json(const RunState& state) {
  Json json = {
      {"format", kFormat},
      {"version", kVersion},
      {"generation", state.generation},
      {"games", state.games},
      {"seconds", state.seconds},
      {"best_generation", state.best_generation},
      {"top_score", state.top_score},
      {"window_generations", state.window_generations},
      {"playing_generation", state.playing_generation},
      {"accepted_generation", state.accepted_generation},
  };
  json["crc32"] = fmt::format("{:08x}", io::checksum(json.dump()));
  return json;
}

}  // namespace

std::string encode_state(const RunState& state) { return to_json(state).dump(2) + "\n"; }

RunState decode_state(std::string_view text, const std::string& name) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("format") != kFormat) throw Error("{}: is not the state of a run", name);
    const nlohmann::json& version = json.at("version");
    if (version.is_number_unsigned() && version > kVersion)
      throw NewerState(name + ": needs a newer flipstone");
    if (version != kVersion) throw Error("{}: is damaged: it has no known version", name);
    const auto count = [&](const char* key, int64_t most) {
      const nlohmann::json& number = json.at(key);
      if (!number.is_number_unsigned() || number > most)
        throw Error("{}: is damaged: {} is out of range", name, key);
      return number.get<int64_t>();
    };
    const auto newest = static_cast<int>(count("generation", kMaxGeneration));
    const auto earlier = [&](const char* key) { return static_cast<int>(count(key, newest)); };
    const RunState state{newest,
                         count("games", INT64_MAX),
                         json.at("seconds"),
                         earlier("best_generation"),
                         json.at("top_score"),
                         earlier("window_generations"),
                         earlier("playing_generation"),
                         earlier("accepted_generation")};
    if (json.contains("crc32") && json.at("crc32").dump() != to_json(state)["crc32"].dump())
      throw Error("{}: is damaged: it does not match its checksum", name);
    return state;
  } catch (const Json::exception& error) {
    throw Error("{}: is damaged: {}", name, error.what());
  }
}

}  // namespace flipstone::pipeline
