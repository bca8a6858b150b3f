#include "engine/records/import.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/io/files.h"
#include "base/io/scope.h"
#include "base/io/text.h"
#include "engine/games.h"
#include "engine/records/game_file.h"

namespace flipstone::records {
namespace {

/// A run folder stands for the games that it has kept.
std::vector<std::string> game_files(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code absent;
    const std::set<fs::path> kept(fs::directory_iterator(fs::path(path) / "games", absent), {});
    const size_t before = files.size();
    std::ranges::copy_if(kept, std::back_inserter(files),
                         [](const fs::path& file) { return file.extension() == ".games"; });
    if (files.size() == before) files.push_back(path);
  }
  return files;
}

/// Nothing unless it is a file of our own format, and can be read twice.
std::optional<GameDecoder> open_own(const std::string& path) {
  if (!std::filesystem::is_regular_file(path)) return std::nullopt;
  auto input = std::make_unique<std::ifstream>(path, std::ios::binary);
  std::string start(kGameFileMagic.size(), '\0');
  if (!input->read(start.data(), std::ssize(start)) || !is_game_file(start)) return std::nullopt;
  io::note_input(path);
  input->seekg(0);
  return at_place(path, [&] { return GameDecoder(std::move(input)); });
}

}  // namespace

GameSource::GameSource(const std::filesystem::path& path)
    : GameSource(path.string(), io::read_file(path, kMaxGameFileBytes)) {}

GameSource::GameSource(std::string name, std::string bytes)
    : name_(std::move(name)),
      format_(&recognise_format(name_, bytes)),
      contents_(format_->is_binary ? std::move(bytes)
                                   : at_place(name_, [&] { return io::decode_text(bytes); })) {}

bool GameSource::is_blank() const { return io::trim(contents_).empty(); }

Collection collect_games(const std::vector<std::string>& paths, GameVariant named) {
  if (paths.empty()) throw Error("FILE is required");
  Collection all;
  for (const std::string& path : game_files(paths)) {
    const GameSource source(path);
    if (!all.game) {
      if (const std::optional<GameVariant> said = source.variant_at(1)) named.complete(*said);
      if (named.game.empty() && source.is_blank()) throw Error("{}: is empty", path);
      if (named.game.empty())
        throw Error("{}: a list of moves does not name its game, so --game is needed: {}", path,
                    fmt::join(game_names(), " or "));
      all.game = at_place(path, [&] { return make_game(named); });
    }
    Imported file = source.games(*all.game);
    constexpr size_t kMostReasons = 10;
    const size_t skipped = file.left_out.size();
    for (const Imported::LeftOut& each :
         std::span(file.left_out).first(std::min(skipped, kMostReasons)))
      io::warn("skipped " + each.reason);
    if (skipped > kMostReasons)
      io::warn(fmt::format("skipped {} more in {}", skipped - kMostReasons, path));
    all.skipped += skipped;
    for (auto& [index, details] : file.details)
      all.details[all.games.size() + index] = std::move(details);
    std::ranges::move(file.games, std::back_inserter(all.games));
  }
  if (all.games.empty())
    throw Error("{}: no finished game of {} was found", fmt::join(paths, ", "),
                all.game->variant().describe());
  return all;
}

GameStream::GameStream(const std::vector<std::string>& paths, GameVariant named)
    : files_(game_files(paths)) {
  for (size_t i = 0; i < files_.size(); ++i) {
    if (const std::optional<GameDecoder> own = open_own(files_[i])) {
      named.complete(own->variant());
      at_place(files_[i], [&] { own->expect(*make_game(named)); });
    } else {
      named = (loaded_[i] = collect_games({files_[i]}, named)).game->variant();
    }
  }
  game_ = make_game(named);
}

std::optional<PlayedGame> GameStream::next() {
  for (; file_ < files_.size(); ++file_, index_ = 0, decoder_.reset()) {
    if (const auto whole = loaded_.find(file_); whole != loaded_.end()) {
      const Collection& all = whole->second;
      if (index_ == all.games.size()) continue;
      PlayedGame played = all.details.contains(index_) ? all.details.at(index_) : PlayedGame();
      played.record = all.games[index_++];
      return played;
    }
    if (!decoder_) decoder_ = open_own(files_[file_]);
    if (!decoder_) throw Error("{}: changed while it was read", files_[file_]);
    if (auto played = at_place(files_[file_], [&] { return decoder_->next(*game_); }))
      return played;
  }
  file_ = 0;
  return std::nullopt;
}

GameVariant variant_in(const std::vector<std::string>& paths, GameVariant named) {
  // A pipe cannot be read twice.
  const std::vector<std::string> files = game_files(paths);
  if (files.empty() || !std::filesystem::is_regular_file(files.front())) return named;
  const std::optional<GameDecoder> own = open_own(files.front());
  if (const std::optional<GameVariant> said =
          own ? own->variant() : GameSource(files.front()).variant_at(1))
    named.complete(*said);
  return named;
}

GameRecord GameSource::game_at(const Game& game, size_t number) const {
  return pick(games(game), number).record;
}

PlayedGame GameSource::pick(const Imported& imported, size_t number) const {
  if (number > imported.count())
    throw Error("{}: has no game {}, as it holds {}", name_, number, imported.count());
  return imported.any_at(number - 1);
}

std::optional<GameVariant> GameSource::variant_at(size_t number) const {
  if (format_->variant == nullptr) return GameVariant{format_->game, 0, ""};
  return at_place(name_, [&] { return format_->variant(contents_, number); });
}

}  // namespace flipstone::records
