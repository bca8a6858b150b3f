#include "engine/networks/model.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "base/io/error.h"
#include "base/io/files.h"
#include "base/io/text.h"
#include "engine/networks/half.h"

namespace flipstone::network {
namespace {

constexpr const char* kFormat = "flipstone-model";
/// Only a file with floats of 16 bits has it, so that a release reads all the others.
constexpr int kHalvedVersion = 2;

std::string describe_shape(const std::vector<int64_t>& shape) {
  std::vector<std::string> lengths;
  lengths.reserve(shape.size());
  for (const int64_t length : shape) {
    lengths.push_back(length == kAnyLength ? "any" : std::to_string(length));
  }
  return fmt::format("[{}]", fmt::join(lengths, ", "));
}

nlohmann::ordered_json nested(std::span<const int64_t> shape, std::span<const float> values) {
  if (shape.empty()) return values[0];
  auto list = nlohmann::ordered_json::array();
  const size_t stride = values.size() / static_cast<size_t>(shape[0]);
  for (size_t at = 0; at < values.size(); at += stride) {
    list.push_back(nested(shape.subspan(1), values.subspan(at, stride)));
  }
  return list;
}

}  // namespace

const Tensor& Model::tensor(const std::string& name, const std::vector<int64_t>& shape) const {
  const auto found = tensors.find(name);
  if (found == tensors.end()) throw Error("the tensor \"{}\" is missing", name);
  const auto fits = [](int64_t wanted, int64_t got) {
    return wanted == kAnyLength || wanted == got;
  };
  if (!std::ranges::equal(shape, found->second.shape, fits)) {
    throw Error("the tensor \"{}\" has the shape {}; expected {}", name,
                describe_shape(found->second.shape), describe_shape(shape));
  }
  return found->second;
}

void Model::expect_tensor_count(size_t count) const {
  if (tensors.size() == count) return;
  throw Error("has {} tensors, of which its architecture uses {}", tensors.size(), count);
}

Tensor uniform_tensor(int64_t rows, int64_t columns, double bound, Random& random) {
  Tensor tensor{{rows, columns}, std::vector<float>(rows * columns)};
  for (float& value : tensor.values) value = static_cast<float>((2 * random.unit() - 1) * bound);
  return tensor;
}

void write_model(const Model& model, const ByteSink& write) {
  std::map<std::string, std::string> metadata = model.origin;
  metadata["format"] = kFormat;
  const bool has_halves = std::ranges::any_of(
      model.tensors, [](const auto& each) { return is_halved(each.second.values); });
  metadata["version"] = std::to_string(has_halves ? kHalvedVersion : kModelVersion);
  metadata["game"] = model.variant.game;
  metadata["size"] = std::to_string(model.variant.size);
  metadata["rule"] = model.variant.rule;
  metadata["architecture"] = model.architecture;
  write_safetensors(metadata, views_of(model.tensors), write);
}

std::string encode_model(const Model& model) {
  std::string bytes;
  write_model(model, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

Model decode_model(std::string_view bytes) {
  TensorFile file = decode_safetensors(bytes);
  // PyTorch's own tools leave the format out, or call it "pt".
  const auto format_of = file.metadata.find("format");
  if (format_of == file.metadata.end() || format_of->second == "pt")
    return {{}, "", {{"source", "imported"}}, std::move(file.tensors)};
  const auto take = [&](const char* key) {
    const auto entry = file.metadata.extract(key);
    if (!entry) throw Error("is not a flipstone model: its metadata has no \"{}\"", key);
    return entry.mapped();
  };
  if (const std::string format = take("format"); format != kFormat) {
    throw Error("is not a flipstone model: its format is {}", io::quote(format));
  }
  check_version(io::to_number<uint64_t>(take("version")).value_or(0), kHalvedVersion);
  Model model;
  model.variant.game = take("game");
  model.variant.size = at_place("size", [&] { return io::parse_number(take("size"), 1, 26); });
  model.variant.rule = take("rule");
  model.architecture = take("architecture");
  model.origin = std::move(file.metadata);
  model.tensors = std::move(file.tensors);
  return model;
}

Model load_model(const std::filesystem::path& path) {
  const std::string bytes = io::read_file(path, kMaxTensorFileBytes);
  return at_place(path.string(), [&] { return decode_model(bytes); });
}

std::string model_json(const Model& model) {
  nlohmann::ordered_json json = {
      {"format", kFormat},          {"version", kModelVersion},
      {"game", model.variant.game}, {"size", model.variant.size},
      {"rule", model.variant.rule}, {"architecture", model.architecture},
      {"origin", model.origin},
  };
  for (const auto& [name, tensor] : model.tensors) {
    json["tensors"][name] = nested(tensor.shape, tensor.values);
  }
  return json.dump() + "\n";
}

}  // namespace flipstone::network
