#include "ascsim/cube/image.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "calls/copy/copy.h"
#include "calls/cube/state.h"
#include "calls/cube/transposition.h"

namespace ascsim {
namespace {

// The matrix that an image unfolds to, in blocks of 32 bytes.
class Unfolding {
 public:
  explicit Unfolding(const ImageWindow& window)
      : window_(window),
        filter_w_(window.filterW + (window.filterSizeW ? 256 : 0)),
        filter_h_(window.filterH + (window.filterSizeH ? 256 : 0)),
        places_w_(Places(window.l1W + window.padList[0] + window.padList[1], filter_w_,
                         window.dilationFilterW, window.strideW)),
        places_h_(Places(window.l1H + window.padList[2] + window.padList[3], filter_h_,
                         window.dilationFilterH, window.strideH)) {}

  int64_t filter_size() const { return filter_w_ * filter_h_; }
  int64_t pixels() const { return int64_t{window_.l1H} * window_.l1W; }
  // Whether the image is the matrix itself.
  bool is_plain() const {
    return filter_size() == 1 && places_w_ * places_h_ == pixels() &&
           std::ranges::count(window_.padList, 0) == AscendC::PAD_SIZE;
  }

  // The offset of a block in the image. None if it is padding.
  std::optional<uint64_t> BlockAt(int64_t row, int64_t strip) const {
    if (row >= places_w_ * places_h_) return std::nullopt;
    const int64_t tap = strip % filter_size();
    const int64_t x = row % places_w_ * window_.strideW - window_.padList[0] +
                      tap % filter_w_ * window_.dilationFilterW;
    const int64_t y = row / places_w_ * window_.strideH - window_.padList[2] +
                      tap / filter_w_ * window_.dilationFilterH;
    if (x < 0 || x >= window_.l1W || y < 0 || y >= window_.l1H) return std::nullopt;
    return (strip / filter_size() * pixels() + y * window_.l1W + x) * kBlockBytes;
  }

 private:
  static int64_t Places(int64_t length, int64_t filter, int64_t dilation, int64_t stride) {
    const int64_t slack = length - (dilation * (filter - 1) + 1);
    return slack < 0 ? 0 : slack / std::max<int64_t>(stride, 1) + 1;
  }

  const ImageWindow& window_;
  int64_t filter_w_;
  int64_t filter_h_;
  int64_t places_w_;
  int64_t places_h_;
};

void RequireLoadable(const Core& core, Call call, const CubeOperand& src, const ImageWindow& window,
                     bool transposes, int64_t filter_size) {
  const uint32_t columns = ColumnsOfFractal(src.bits);
  if (src.bits > 32 || (transposes && src.bits < (core.features().left_operand_is_nz ? 8 : 16))) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} with 3D parameters cannot {} {} on {}", call.name,
                     transposes ? "transpose" : "load", Name(src.type), core.chip().name),
         "use LoadDataWithTranspose");
  }
  if (window.kStartPt % columns != 0) {
    Fail(FindingId::kMisaligned, call.where,
         fmt::format("{} is given kStartPt = {}; it takes multiples of {}", call.name,
                     window.kStartPt, columns));
  }
  if (window.enSmallK || (filter_size > 1 && window.channelSize % columns != 0)) {
    NotModelled({"LoadData of an image whose channels do not fill 32 bytes", call.where});
  }
  if (CubeStateOf(core).image_repeat.repeatTime > 1) {
    NotModelled({"LoadData with a repeatTime above 1", call.where});
  }
}

CoreState ShapeStateOf(bool is_right) {
  return is_right ? CoreState::kRightImage : CoreState::kLeftImage;
}

void WatchImageState(StateWatch& watch, Call call, bool is_right, uint64_t pad_bits,
                     AscendC::IsResetLoad3dConfig sets) {
  if (sets.isSetFMatrix) watch.Set(ShapeStateOf(is_right), call, /*to_default=*/false);
  if (sets.isSetPadding) watch.Set(CoreState::kImagePadding, call, pad_bits == 0);
  for (const CoreState state :
       {ShapeStateOf(is_right), CoreState::kImageBoundary, CoreState::kImageRepeat}) {
    watch.Use(state, call);
  }
}

// Where the fractals go, by the rows and strips of what is written.
FractalGrid TargetOf(const Core& core, Call call, bool is_right, uint32_t rows, uint32_t strips) {
  if (!core.features().left_operand_is_nz) {
    return is_right ? FractalGrid{{rows, kFractalBytes}, {strips, int64_t{rows} * kFractalBytes}}
                    : FractalGrid{{rows, int64_t{strips} * kFractalBytes}, {strips, kFractalBytes}};
  }
  const uint32_t stride = CubeStateOf(core).image_repeat.dstStride;
  if (stride == 0 && strips > 1) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} needs a dstStride on {}", call.name, core.chip().name),
         "call SetLoadDataRepeatWithStride first");
  }
  return {{rows, kFractalBytes}, {strips, int64_t{stride} * kFractalBytes}};
}

}  // namespace

void LoadImage(Call call, const LocalView& dst, const CubeOperand& src, ImageWindow window,
               uint64_t pad_bits, AscendC::IsResetLoad3dConfig sets) {
  Core& core = Core::Current();
  if (!core.Runs(call, Unit::kCube)) return;
  CubeState& state = CubeStateOf(core);
  ImageShape& shape = window;
  if (sets.isSetFMatrix) state.images[window.fMatrixCtrl ? 1 : 0] = shape;
  if (sets.isSetPadding) state.image_padding = pad_bits;
  shape = state.images[window.fMatrixCtrl ? 1 : 0];
  const Unfolding matrix(window);
  WatchImageState(core.state(), call, window.fMatrixCtrl, pad_bits, sets);
  if (!matrix.is_plain()) core.state().Use(CoreState::kImagePadding, call);
  if (matrix.pixels() * matrix.filter_size() == 0 || window.channelSize == 0 ||
      window.kExtension == 0 || window.mExtension == 0 || state.image_repeat.repeatTime == 0) {
    return;
  }
  // L0B gets the transpose, whatever enTranspose says.
  const bool is_right = OperandSpaceOf(dst) == Space::kL0B;
  const bool transposes = is_right || window.enTranspose;
  RequireLoadable(core, call, src, window, transposes, matrix.filter_size());

  const uint32_t rows = FractalsFor(window.mExtension);
  const uint32_t strips = StripsFor(window.kExtension, src.bits);
  const uint32_t first_strip = window.kStartPt / ColumnsOfFractal(src.bits);
  const FractalGrid to =
      transposes ? TargetOf(core, call, is_right, FractalsFor(strips * ColumnsOfFractal(src.bits)),
                            StripsFor(rows * kFractalRows, src.bits))
                 : TargetOf(core, call, is_right, rows, strips);
  const Access written = to.In(core, call, true, OperandSpaceOf(dst), dst);

  const int64_t plane_bytes = matrix.pixels() * kBlockBytes;
  const bool is_direct = matrix.is_plain() && state.image_boundary == 0 &&
                         window.mStartPt + rows * kFractalRows <= matrix.pixels();
  FractalGrid from{{rows, kFractalBytes},
                   {strips, plane_bytes},
                   first_strip * plane_bytes + uint64_t{window.mStartPt} * kBlockBytes};
  const uint64_t begin = first_strip / matrix.filter_size() * plane_bytes;
  const uint64_t end = ((first_strip + strips - 1) / matrix.filter_size() + 1) * plane_bytes;
  const Access read = is_direct ? from.In(core, call, false, Space::kL1, src.view)
                                : GridIn(core, call, "src", false, Space::kL1, src.view, begin,
                                         end - begin, {1, 0});
  if (!IssueCopy(core, call, Pipe::kMte1, written, read, {})) return;

  std::byte* source = core.Memory(Space::kL1) + read.address;
  std::vector<std::byte> unfolded;
  if (!is_direct) {
    from.columns.stride = int64_t{rows} * kFractalBytes;
    unfolded.resize(strips * from.columns.stride);
    source = unfolded.data();
    Fill(src.bits == 32   ? Type::kUint32
         : src.bits == 16 ? Type::kUint16
                          : Type::kUint8,
         source, state.image_padding, unfolded.size() * 8 / std::max<uint32_t>(src.bits, 8));
    for (uint32_t strip = 0; strip < strips; ++strip) {
      for (uint32_t row = 0; row < window.mExtension; ++row) {
        const std::optional<uint64_t> offset =
            matrix.BlockAt(window.mStartPt + row, first_strip + strip);
        if (!offset) continue;
        uint64_t address = src.view.address + *offset;
        if (state.image_boundary != 0) address %= state.image_boundary;
        std::memcpy(source + strip * from.columns.stride + row * kBlockBytes,
                    core.Memory(Space::kL1) + address, kBlockBytes);
      }
    }
  }
  const auto target = to.At(core.Memory(written.space) + written.address);
  if (transposes) return TransposeFractals(src.bits, rows, strips, from.At(source), target);
  CopyFractals(rows, strips, from.At(source), target);
}

void LoadImage(Call call, const LocalView& dst, const CubeOperand& src,
               const AscendC::LoadData3DParamsV2Pro& params) {
  const auto extent = [&](int field) {
    return static_cast<uint16_t>(params.extConfig >> 16 * field);
  };
  const auto filter = [&](int field) {
    return static_cast<uint8_t>(params.filterConfig >> 8 * field);
  };
  LoadImage(call, dst, src,
            {{},
             params.channelSize,
             extent(0),
             extent(1),
             extent(2),
             extent(3),
             filter(0),
             filter(1),
             filter(2),
             filter(3),
             filter(4),
             filter(5),
             params.enTranspose,
             params.enSmallK,
             params.filterSizeW,
             params.filterSizeH,
             params.fMatrixCtrl},
            0, {false, false});
}

void SetImageShape(Call call, const ImageShape& shape, bool is_right) {
  ChangeCubeState(call, ShapeStateOf(is_right), false,
                  [&](CubeState& state) { state.images[is_right ? 1 : 0] = shape; });
}

void SetImagePadding(Call call, uint64_t bits) {
  ChangeCubeState(call, CoreState::kImagePadding, bits == 0,
                  [&](CubeState& state) { state.image_padding = bits; });
}

void SetImageBoundary(Call call, uint32_t address) {
  ChangeCubeState(call, CoreState::kImageBoundary, address == 0,
                  [&](CubeState& state) { state.image_boundary = address; });
}

void SetImageRepeat(Call call, const AscendC::LoadDataRepeatParamWithStride& repeat) {
  ChangeCubeState(call, CoreState::kImageRepeat, repeat.repeatTime == 1,
                  [&](CubeState& state) { state.image_repeat = repeat; });
}

}  // namespace ascsim
