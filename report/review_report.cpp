#include "report/review_report.h"

#include "report/chart.h"
#include "report/page.h"

namespace flipstone::report {

std::string review_report(const Game& game, const records::GameRecord& record,
                          std::span<const study::Judgement> moves, const std::string& reviewer) {
  Line value{"after the move played", {}};
  Line best{"after the best move", {}, 1, true};
  std::vector<Remark> remarks(record.plies.size());
  std::string turning_points;
  for (const study::Judgement& move : moves) {
    const size_t number = value.points.size() + 1;
    const double sign = move.mover == Color::kBlack ? 1 : -1;
    value.points.push_back({static_cast<double>(number), sign * move.played.score.value});
    best.points.push_back({static_cast<double>(number), sign * move.best.score.value});
    remarks[move.ply] = {judgement_text(game, number, move), move.best.move};
    if (move.is_turning_point)
      turning_points += fmt::format("<li><a href=\"#ply-{}\">{}</a></li>\n", move.ply + 1,
                                    io::escape_markup(remarks[move.ply].text));
  }
  return page(
      "Review",
      element("p",
              fmt::format("A game of {}, as {} sees it. Each score is for the side that moved, "
                          "and the yellow cell is its best move.",
                          game.variant().describe(), reviewer)) +
          "<div class=\"charts\">\n" + remarked_game_viewer(game, record, remarks) + "<div>\n" +
          draw({"Black's value, from -1 (lost) to 1 (won)", "move", {value, best}}) +
          element("h2", "Turning points") +
          (turning_points.empty() ? element("p", "No one move gave much away.")
                                  : "<ul>" + turning_points + "</ul>\n") +
          table(review_summary(moves)) + "</div>\n</div>\n" + element("h2", "Every move") +
          table(review_rows(game, moves)));
}

}  // namespace flipstone::report
