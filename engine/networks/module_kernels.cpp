#include "engine/networks/module_kernels.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/networks/module_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flipstone::network::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 16>;
constexpr size_t kLanes = hn::MaxLanes(Tag());

/// A tile of C, which stays in registers until it is done.
template <size_t kRows, size_t kVectors, class Lanes>
HWY_INLINE void tile(const Product& product, size_t row, size_t column, Lanes tag) {
  constexpr size_t kStep = hn::MaxLanes(Lanes());
  hn::Vec<Lanes> sums[kRows * kVectors];  // NOLINT(*-avoid-c-arrays)
#pragma GCC unroll 16
  for (size_t i = 0; i < kRows * kVectors; ++i)
    sums[i] = product.bias != nullptr ? hn::LoadU(tag, product.bias + column + i % kVectors * kStep)
                                      : hn::Zero(tag);
  const float* a = product.a + row * product.a_down;
  const float* b = product.b + column;
  for (size_t k = 0; k < product.inner; ++k, a += product.a_across, b += product.columns) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kRows * kVectors; ++i)
      sums[i] = hn::MulAdd(hn::Set(tag, a[i / kVectors * product.a_down]),
                           hn::LoadU(tag, b + i % kVectors * kStep), sums[i]);
  }
#pragma GCC unroll 16
  for (size_t i = 0; i < kRows * kVectors; ++i) {
    const size_t at = (row + i / kVectors) * product.columns + column + i % kVectors * kStep;
    auto sum = product.rectify ? hn::Max(sums[i], hn::Zero(tag)) : sums[i];
    if (product.gate != nullptr)
      sum = hn::IfThenElseZero(hn::Gt(hn::LoadU(tag, product.gate + at), hn::Zero(tag)), sum);
    hn::StoreU(sum, tag, product.c + at);
  }
}

/// Does as many strips of that width as fit, from `column` on, and returns where they end.
template <size_t kVectors, class Lanes>
HWY_INLINE size_t strips(const Product& product, size_t column, Lanes tag) {
  constexpr size_t kWidth = kVectors * hn::MaxLanes(Lanes());
  for (; column + kWidth <= product.columns; column += kWidth) {
    size_t row = 0;
    for (; row + 4 <= product.rows; row += 4) tile<4, kVectors>(product, row, column, tag);
    for (; row < product.rows; ++row) tile<1, kVectors>(product, row, column, tag);
  }
  return column;
}

void multiply_matrices(const Product product) {
  if (product.columns == 1 && product.a_across == 1 && product.inner % kLanes == 0 &&
      !product.rectify && product.gate == nullptr) {
    for (size_t row = 0; row < product.rows; ++row) {
      auto sum = hn::Zero(Tag());
      for (size_t k = 0; k < product.inner; k += kLanes)
        sum = hn::MulAdd(hn::LoadU(Tag(), product.a + row * product.a_down + k),
                         hn::LoadU(Tag(), product.b + k), sum);
      product.c[row] =
          hn::GetLane(hn::SumOfLanes(Tag(), sum)) + (product.bias != nullptr ? *product.bias : 0);
    }
    return;
  }
  // Only AVX-512 has the registers for four by four.
  size_t column = 0;
  if constexpr (kLanes == 16) column = strips<4>(product, column, Tag());
  column = strips<1>(product, strips<2>(product, column, Tag()), Tag());
  strips<1>(product, column, hn::CappedTag<float, 1>());
}

/// [to read a row, or to turn it back][Pick::order]: the four bytes of each float.
alignas(16) constexpr auto kShuffles = [] {
  std::array<std::array<std::array<int32_t, 4>, 256>, 2> shuffles{};
  for (int32_t order = 0; order < 256; ++order) {
    for (int32_t i = 0; i < 4; ++i) {
      const int32_t source = order >> 2 * i & 3;
      shuffles[0][order][i] = source * 0x04040404 + 0x03020100;
      shuffles[1][order][source] = i * 0x04040404 + 0x03020100;
    }
  }
  return shuffles;
}();

HWY_INLINE hn::Vec<Tag> load_turned(const float* row, size_t at,
                                    const std::array<int32_t, 4>& shuffle) {
  if (at >= 16) return hn::LoadU(Tag(), row + at);
#if HWY_TARGET == HWY_SCALAR
  return hn::LoadU(Tag(), row + at - at % 4 + shuffle[at % 4] % 16 / 4);
#else
  const hn::RebindToSigned<Tag> whole;
  return hn::BitCast(Tag(), hn::TableLookupBytes(hn::BitCast(whole, hn::LoadU(Tag(), row + at)),
                                                 hn::LoadDup128(whole, shuffle.data())));
#endif
}

/// kWidth channels from `first` on, which stay in registers.
template <size_t kWidth>
HWY_INLINE void gather_strip(const float* table, size_t width, size_t first,
                             std::span<const Pick> picks, std::span<const Pick> next, float* sum) {
  hn::Vec<Tag> totals[kWidth / kLanes];  // NOLINT(*-avoid-c-arrays)
  for (auto& total : totals) total = hn::Zero(Tag());
  for (size_t i = 0; i < picks.size(); ++i) {
    for (size_t at = 0; at < kWidth; at += 16)
      __builtin_prefetch(table + next[i].row * width + first + at);
    for (size_t k = 0; k < kWidth / kLanes; ++k)
      totals[k] = hn::Add(totals[k], load_turned(table + picks[i].row * width, first + k * kLanes,
                                                 kShuffles[0][picks[i].order]));
  }
  for (size_t k = 0; k < kWidth / kLanes; ++k)
    hn::StoreU(totals[k], Tag(), sum + first + k * kLanes);
}

void gather(const float* table, size_t width, std::span<const Pick> picks,
            std::span<const Pick> next, float* sum) {
  if (width == 64) {
    gather_strip<64>(table, 64, 0, picks, next, sum);
  } else if (width == 32) {
    gather_strip<32>(table, 32, 0, picks, next, sum);
  } else {
    for (size_t first = 0; first < width; first += 16)
      gather_strip<16>(table, width, first, picks, next, sum);
  }
}

HWY_INLINE void scatter_at_width(const float* sums, size_t width, std::span<const Pick> picks,
                                 float* table) {
  constexpr size_t kPicksAhead = 8;
  for (size_t i = 0; i < picks.size(); ++i) {
    const float* ahead = sums + picks[std::min(i + kPicksAhead, picks.size() - 1)].sum * width;
    for (size_t at = 0; at < width; at += 16) __builtin_prefetch(ahead + at);
    const Pick pick = picks[i];
    float* row = table + pick.row * width;
    for (size_t at = 0; at < width; at += kLanes) {
      const auto part = load_turned(sums + pick.sum * width, at, kShuffles[1][pick.order]);
      hn::StoreU(hn::Add(part, hn::LoadU(Tag(), row + at)), Tag(), row + at);
    }
  }
}

void scatter(const float* sums, size_t width, std::span<const Pick> picks, float* table) {
  if (width == 64) {
    scatter_at_width(sums, 64, picks, table);
  } else if (width == 32) {
    scatter_at_width(sums, 32, picks, table);
  } else {
    scatter_at_width(sums, width, picks, table);
  }
}

}  // namespace
}  // namespace flipstone::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flipstone::network {

HWY_EXPORT(multiply_matrices);
HWY_EXPORT(gather);
HWY_EXPORT(scatter);

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply_matrices)(product); }

void gather_rows(const float* table, size_t width, std::span<const Pick> picks,
                 std::span<const Pick> next, float* sum) {
  HWY_DYNAMIC_DISPATCH(gather)(table, width, picks, next, sum);
}

void scatter_rows(const float* sums, size_t width, std::span<const Pick> picks, float* table) {
  HWY_DYNAMIC_DISPATCH(scatter)(sums, width, picks, table);
}

}  // namespace flipstone::network
#endif
