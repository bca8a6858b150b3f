#include "engine/networks/safetensors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/io/bytes.h"
#include "base/io/text.h"
#include "engine/networks/half.h"

namespace flipstone::network {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little);

constexpr size_t kLengthBytes = sizeof(uint64_t);
constexpr size_t kMaxHeaderBytes = size_t{1} << 20;
constexpr int kMaxHeaderDepth = 8;
constexpr size_t kMaxDimensions = 8;
constexpr const char* kMetadata = "__metadata__";
constexpr const char* kChecksum = "crc32";

std::string_view bytes_of(const TensorView& tensor) {
  return {reinterpret_cast<const char*>(tensor.values.data()),
          tensor.values.size() * sizeof(float)};
}

/// Covers the contents rather than the layout, so a tool that rewrites the file keeps it valid.
std::string checksum(const std::map<std::string, std::string>& metadata,
                     const TensorViews& tensors) {
  uint32_t crc = 0;
  const auto add = [&](std::string_view bytes) { crc = io::checksum(bytes, crc); };
  for (const auto& [key, value] : metadata) add(fmt::format("{}={}\n", key, value));
  for (const auto& [name, tensor] : tensors) {
    add(name);
    add(bytes_of(tensor));
  }
  return fmt::format("{:08x}", crc);
}

/// Takes the tensor's bytes out of `unclaimed`, so that no header can multiply the file's size.
Tensor decode_tensor(const json& entry, std::string_view data, size_t& unclaimed) {
  const auto type = entry.at("dtype").get<std::string>();
  if (type != "F32" && type != "F16")
    throw Error("has the type {}; only F32 and F16 are supported", io::quote(type));
  const size_t item_bytes = type == "F16" ? sizeof(uint16_t) : sizeof(float);
  Tensor tensor{entry.at("shape").get<std::vector<int64_t>>(), {}};
  if (tensor.shape.size() > kMaxDimensions) throw Error("has too many dimensions");
  size_t size = item_bytes;
  for (const int64_t length : tensor.shape) {
    if (length < 1) throw Error("has an empty or negative dimension");
    if (static_cast<size_t>(length) > unclaimed / size) {
      throw Error("needs more bytes than the file has; the file is cut short or damaged");
    }
    size *= static_cast<size_t>(length);
  }
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<size_t, size_t>>();
  if (begin > end || end > data.size()) throw Error("lies past the end; the file is cut short");
  if (end - begin != size || size > unclaimed) throw Error("has offsets that do not fit its shape");
  unclaimed -= size;
  tensor.values.resize(size / item_bytes);
  io::ByteReader reader(data.substr(begin, size));
  if (item_bytes == sizeof(float)) {
    std::memcpy(tensor.values.data(), reader.rest().data(), size);
  } else {
    for (float& value : tensor.values) value = from_half(reader.get<uint16_t>());
  }
  if (!std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); })) {
    throw Error("holds a value that is not finite");
  }
  return tensor;
}

TensorFile decode_contents(std::string_view header_text, std::string_view data) {
  const json header = json::parse(header_text, [](int depth, json::parse_event_t, json& value) {
    if (depth > kMaxHeaderDepth) throw Error("the header is nested too deeply");
    if (value.is_number_float()) throw Error("the header holds {}, which is no size", value.dump());
    return true;
  });
  TensorFile file;
  size_t unclaimed = data.size();
  for (const auto& item : header.items()) {
    if (item.key() == kMetadata) {
      if (!item.value().is_null()) item.value().get_to(file.metadata);
    } else {
      file.tensors[item.key()] = at_place("tensor " + io::quote(item.key()), [&] {
        return decode_tensor(item.value(), data, unclaimed);
      });
    }
  }
  if (unclaimed != 0) throw Error("{} bytes belong to no tensor; the file is damaged", unclaimed);
  return file;
}

}  // namespace

TensorViews views_of(const Tensors& tensors) {
  TensorViews views;
  for (const auto& [name, tensor] : tensors) views[name] = {tensor.shape, tensor.values};
  return views;
}

void write_safetensors(const std::map<std::string, std::string>& metadata,
                       const TensorViews& tensors, const ByteSink& write) {
  json header = {{kMetadata, metadata}};
  header[kMetadata][kChecksum] = checksum(metadata, tensors);
  size_t end = 0;
  for (const auto& [name, tensor] : tensors) {
    const bool is_half = is_halved(tensor.values);
    const size_t begin = std::exchange(end, end + bytes_of(tensor).size() / (is_half ? 2 : 1));
    header[name] = {{"dtype", is_half ? "F16" : "F32"},
                    {"shape", std::vector(tensor.shape.begin(), tensor.shape.end())},
                    {"data_offsets", {begin, end}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const auto length = std::bit_cast<std::array<char, kLengthBytes>>(uint64_t{text.size()});
  write(std::string(length.begin(), length.end()) + text);
  for (const auto& [name, tensor] : tensors) {
    std::string halves;
    if (is_halved(tensor.values)) {
      for (const float value : tensor.values) io::put(halves, to_half(value));
    }
    write(halves.empty() ? bytes_of(tensor) : halves);
  }
}

TensorFile decode_safetensors(std::string_view bytes) {
  if (bytes.size() <= kLengthBytes || bytes[kLengthBytes] != '{') {
    throw Error("is not a safetensors file");
  }
  uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  bytes.remove_prefix(kLengthBytes);
  if (length > bytes.size()) throw Error("ends inside its header; the file is cut short");
  if (length > kMaxHeaderBytes) throw Error("has a header larger than the limit of 1 MiB");

  TensorFile file;
  try {
    file = decode_contents(bytes.substr(0, length), bytes.substr(length));
  } catch (const json::exception& error) {
    throw Error("the header is damaged: {}", error.what());
  }
  const auto stored = file.metadata.extract(kChecksum);
  if (stored && stored.mapped() != checksum(file.metadata, views_of(file.tensors))) {
    throw Error("the contents do not match their checksum; the file is damaged");
  }
  return file;
}

}  // namespace flipstone::network
