#pragma once

#include <string>
#include <vector>

namespace flipstone::report {

struct Point {
  double x;
  double y;
  /// The interval around y.
  double low = y;
  double high = y;
};

struct Line {
  std::string name;
  /// In order of x.
  std::vector<Point> points;
  /// Lines of one colour belong together.
  size_t colour = 0;
  bool dashed = false;
};

struct Chart {
  std::string title;
  std::string x_label;
  std::vector<Line> lines{};
};

/// One SVG element, which also stands as a file. Empty if no line has a point.
std::string draw(const Chart& chart);

}  // namespace flipstone::report
