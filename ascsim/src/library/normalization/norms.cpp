// Every form computes in float, and takes the variance from the deviations.
#include <fmt/format.h>

#include "ascsim/library/normalization.h"
#include "library/common/values.h"
#include "library/normalization/norm_sizes.h"

namespace ascsim::library {
namespace {

// `pass` is the field that says how much the call takes at a time.
void RequirePlanned(const Site& site, uint32_t pass) {
  if (pass != 0) return;
  Refuse(site, FindingId::kUbOverflow, "is given an empty tiling",
         "fill it on the host, with at least the least scratch that the call asks for");
}

// The tiling has placed the vendor's temporaries. It needs `floats` for them, on dav-2201.
void NeedPlanned(Routine& routine, uint64_t floats) {
  if (!HasRegisters()) routine.NeedScratch(floats * sizeof(float));
}

template <class Tiling>
void NeedRounds(Routine& routine, const Site& site, const Tiling& tiling, uint64_t arrays) {
  RequirePlanned(site, tiling.oneTmpSize);
  NeedPlanned(routine, tiling.firstTmpStartPos + arrays * tiling.oneTmpSize);
}

// The B S rows of H elements that a tiling describes.
template <class Tiling>
Layout HiddenRows(const Site& site, Type type, const Tiling& tiling) {
  RequireTypes(site, type, kFloats, kFloats);
  RequirePlanned(site, tiling.hLength);
  RequireWholeBlocks(site, "an hLength", tiling.hLength, type);
  RequireRange(site, "an originalHLength", tiling.originalHLength, 1, tiling.hLength);
  return {tiling.bLength * tiling.sLength, tiling.hLength};
}

// Of the first `count` columns of each row.
Values RowMeans(const Values& x, uint32_t count) {
  return ReduceRows(Operation::kAdd, Block(x, 0, x.rows, 0, count)) * (1.0 / count);
}

Values InverseRoot(const Values& variance, float epsilon) { return 1 / Sqrt(variance + epsilon); }

struct Standardized {
  Standardized(const Values& x, uint32_t count, float epsilon) : mean(RowMeans(x, count)) {
    const Values deviation = x - mean;
    variance = RowMeans(deviation * deviation, count);
    rstd = InverseRoot(variance, epsilon);
    values = deviation * rstd;
  }

  Values mean, variance, rstd, values;
};

// With a gamma and a beta for each column.
Values ScaledAndShifted(const Normalization& norm, Values x) {
  Routine& routine = *x.routine;
  if (norm.gamma.kind != Operand::kAbsent)
    x = x * routine.ReadFloats("gamma", norm.gamma, x.columns);
  if (norm.beta.kind != Operand::kAbsent) x = x + routine.ReadFloats("beta", norm.beta, x.columns);
  return x;
}

void WriteMoments(const Normalization& norm, const Values& mean, const Values& variance) {
  mean.routine->Write("outputMean", norm.mean, mean);
  mean.routine->Write("outputVariance", norm.variance, variance);
}

void NormalizeRows(const Normalization& norm, const Values& x, uint32_t count) {
  const Standardized z(x, count, norm.epsilon);
  WriteMoments(norm, z.mean, z.variance);
  x.routine->Write("output", norm.y, ScaledAndShifted(norm, z.values));
}

// For the forms of shape {A, R}.
template <class Shape>
Layout PaddedRows(const Normalization& norm, const Shape& shape) {
  RequireTypes(norm, norm.x.type, kFloats, kFloats | kBfloats);
  const TypeSet weights = SetOf(norm.x.type, Type::kFloat);
  for (const Operand& weight : {norm.gamma, norm.beta}) {
    if (weight.kind != Operand::kAbsent) RequireTypes(norm, weight.type, weights, weights);
  }
  RequireWholeBlocks(norm, "an rLengthWithPadding", shape.rLengthWithPadding, norm.x.type);
  RequireRange(norm, "an rLength", shape.rLength, 1, shape.rLengthWithPadding);
  return {shape.aLength, shape.rLength, shape.rLengthWithPadding};
}

}  // namespace

void LayerNorm(const Normalization& norm, const LayerNormTiling& tiling) {
  Perform(norm, InPlace::kAllowed, [&](Routine& routine) {
    const Layout rows = HiddenRows(norm, norm.x.type, tiling);
    NeedRounds(routine, norm, tiling, tiling.numberOfTmpBuf);
    NormalizeRows(norm, routine.ReadFloats("inputX", norm.x, rows), tiling.originalHLength);
  });
}

void LayerNorm(const Normalization& norm, const AscendC::LayerNormPara& shape,
               const LayerNormSeparateTiling& tiling, bool gives_rstd) {
  if (!gives_rstd) RequireRegisters(norm);
  Perform(norm, InPlace::kSurvived, [&](Routine& routine) {
    const Layout rows = PaddedRows(norm, shape);
    NeedRounds(routine, norm, tiling, tiling.numberOfTmpBuf);
    const Standardized z(routine.ReadFloats("inputX", norm.x, rows), rows.columns, norm.epsilon);
    WriteMoments(norm, z.mean, gives_rstd ? z.rstd : z.variance);
    routine.Write("output", norm.y, ScaledAndShifted(norm, z.values), rows);
  });
}

void Normalize(const Normalization& norm, const Operand& rstd, const AscendC::NormalizePara& shape,
               bool has_one_row) {
  Perform(norm, InPlace::kSurvived, [&](Routine& routine) {
    const Layout rows = PaddedRows(norm, shape);
    if (!HasRegisters())
      routine.NeedScratch(NormalizeScratch(
          rows.rows, rows.pitch,
          SizeOf(norm.gamma.kind == Operand::kAbsent ? Type::kFloat : norm.gamma.type)));
    const uint32_t alignment = has_one_row && HasRegisters() ? sizeof(float) : kBlockBytes;
    const Layout column(rows.rows, 1);
    const Values mean = routine.Read("inputMean", norm.mean, column, alignment);
    const Values factor =
        InverseRoot(routine.Read("inputVariance", norm.variance, column, alignment), norm.epsilon);
    routine.Write("outputRstd", rstd, factor, column, alignment);
    const Values x = routine.ReadFloats("inputX", norm.x, rows);
    routine.Write("output", norm.y, ScaledAndShifted(norm, (x - mean) * factor), rows);
  });
}

// The manual calls its third output the reciprocal deviation, but the vendor's sample expects the
// variance.
void DeepNorm(const Normalization& norm, const Operand& sublayer, float alpha,
              const DeepNormTiling& tiling) {
  Perform(norm, InPlace::kAllowed, [&](Routine& routine) {
    const Layout rows = HiddenRows(norm, norm.x.type, tiling);
    NeedRounds(routine, norm, tiling, tiling.numberOfTmpBuf);
    const Values scaled = routine.ReadFloats("src", norm.x, rows) * alpha;
    NormalizeRows(norm, scaled + routine.ReadFloats("gx", sublayer, rows), tiling.originalHLength);
  });
}

void RmsNorm(const Normalization& norm, const RmsNormTiling& tiling) {
  Perform(norm, InPlace::kAllowed, [&](Routine& routine) {
    const Layout rows = HiddenRows(norm, norm.x.type, tiling);
    RequirePlanned(norm, tiling.mainBshLength);
    NeedPlanned(routine, tiling.mainBsLengthAlign +
                             uint64_t{tiling.mainBshLength} * (norm.x.type == Type::kHalf ? 2 : 1));
    const Values x = routine.ReadFloats("src", norm.x, rows);
    const Values factor = InverseRoot(RowMeans(x * x, tiling.originalHLength), norm.epsilon);
    routine.Write("dst", norm.y, ScaledAndShifted(norm, x * factor));
  });
}

// The statistics are of each feature, and yet gamma and beta are of each sample.
void BatchNorm(const Normalization& norm, const BatchNormTiling& tiling) {
  RequireTypes(norm, norm.x.type, kFloats, kFloats);
  Perform(norm, InPlace::kAllowed, [&](Routine& routine) {
    const uint32_t batch = tiling.originalBLength;
    NeedRounds(routine, norm, tiling, 3);
    RequireRange(norm, "a batch", batch, 1, UINT32_MAX);
    RequireWholeBlocks(norm, "a sample", tiling.meanVarSize, norm.x.type);
    const Values x = routine.ReadFloats("inputX", norm.x, {batch, tiling.meanVarSize});
    const Values mean = ReduceColumns(Operation::kAdd, x) * (1.0 / batch);
    const Values deviation = x - mean;
    const Values variance = ReduceColumns(Operation::kAdd, deviation * deviation) * (1.0 / batch);
    WriteMoments(norm, mean, variance);
    const Values z = deviation * InverseRoot(variance, norm.epsilon);
    const Values scaled = z * routine.ReadFloats("gamma", norm.gamma, {batch, 1});
    routine.Write("output", norm.y, scaled + routine.ReadFloats("beta", norm.beta, {batch, 1}));
  });
}

void GroupNorm(const Normalization& norm, const GroupNormTiling& tiling) {
  RequireTypes(norm, norm.x.type, kFloats, kFloats);
  Perform(norm, InPlace::kAllowed, [&](Routine& routine) {
    NeedRounds(routine, norm, tiling, tiling.numberOfTmpBuf);
    const uint64_t grouped = uint64_t{tiling.g} * tiling.d;
    if (grouped != tiling.c || tiling.c == 0 || tiling.hw == 0) {
      Refuse(norm, FindingId::kOutOfBounds,
             fmt::format("cannot cut {} channels of {} elements into {} groups", tiling.c,
                         tiling.hw, tiling.g));
    }
    const Layout channels(tiling.n * tiling.c, tiling.hw, tiling.hwAlignSize);
    const uint32_t length = tiling.d * tiling.hw;
    const Values x = routine.ReadFloats("inputX", norm.x, channels);
    const Standardized z(Reshape(x, channels.rows / tiling.d, length), length, norm.epsilon);
    WriteMoments(norm, z.mean, z.variance);
    const auto of_each_channel = [&](const char* name, const Operand& weights) {
      const Values row = routine.ReadFloats(name, weights, tiling.c);
      return Reshape(Spread(row, channels.rows / tiling.c, tiling.c), channels.rows, 1);
    };
    const Values scaled =
        Reshape(z.values, x.rows, x.columns) * of_each_channel("gamma", norm.gamma);
    routine.Write("output", norm.y, scaled + of_each_channel("beta", norm.beta), channels);
  });
}

// The manual's formula, with its sums written as means.
void LayerNormGrad(const Normalization& norm, const Operand& standardized, const Operand& dy,
                   const LayerNormGradTiling& tiling, bool reuses_source) {
  Perform(norm, InPlace::kAllowed, [&](Routine& routine) {
    const Layout rows = HiddenRows(norm, norm.x.type, tiling);
    const uint32_t count = tiling.originalHLength;
    RequirePlanned(norm, tiling.oneCalSize);
    // The vendor's tiling rounds its rows up, so it may plan for more than it was given.
    const uint64_t arrays = GradArrays(SizeOf(norm.x.type), reuses_source);
    NeedPlanned(routine,
                std::min<uint64_t>(arrays * std::min(tiling.nohCalSize, rows.rows) * rows.columns,
                                   tiling.stackBufferSize / sizeof(float)));
    const Layout column(rows.rows, 1);
    const Values rstd =
        InverseRoot(routine.ReadFloats("inputVariance", norm.variance, column), norm.epsilon);
    const Values x = routine.ReadFloats("inputX", norm.x, rows);
    const Values z = (x - routine.ReadFloats("inputMean", norm.mean, column)) * rstd;
    const Values dz = ScaledAndShifted(norm, routine.ReadFloats("inputDy", dy, rows));
    const Values through_variance = RowMeans(dz * z, count);
    const Values through_mean = RowMeans(dz, count) - through_variance * RowMeans(z, count);
    routine.Write("resForGamma", standardized, z);
    routine.Write("outputPdX", norm.y, (dz - z * through_variance - through_mean) * rstd);
  });
}

void LayerNormGradBeta(const Site& site, const Operand& d_gamma, const Operand& d_beta,
                       const Operand& standardized, const Operand& dy,
                       const LayerNormGradBetaTiling& tiling) {
  Perform(site, InPlace::kSurvived, [&](Routine& routine) {
    const Layout rows = HiddenRows(site, dy.type, tiling);
    RequirePlanned(site, tiling.oneCalSize);
    RequireRange(site, "a number of rows", rows.rows, 1, UINT32_MAX);
    NeedPlanned(routine,
                tiling.inputDyTmpTensorPos + uint64_t{tiling.numberOfTmpBuf} * tiling.oneCalSize);
    const Values gradient = routine.ReadFloats("inputDy", dy, rows);
    const Values z = routine.ReadFloats("resForGamma", standardized, rows);
    routine.Write("outputPdGamma", d_gamma, ReduceColumns(Operation::kAdd, gradient * z));
    routine.Write("outputPdBeta", d_beta, ReduceColumns(Operation::kAdd, gradient));
  });
}

void WelfordUpdate(const Site& site, const Moments& out, const Moments& in, const Operand& x,
                   const AscendC::WelfordUpdateParam& params, bool reuses_source,
                   bool copies_rest) {
  RequireTypes(site, x.type, kFloats, kFloats | kBfloats);
  RequireTypes(site, in.mean.type, SetOf(Type::kFloat), SetOf(Type::kFloat));
  Perform(site, InPlace::kAllowed, [&](Routine& routine) {
    RequireRange(site, "an rnLength", params.rnLength, 1, 1);
    RequireWholeBlocks(site, "an abLength", params.abLength, x.type);
    RequireRange(site, "an abComputeLength", params.abComputeLength, 1, params.abLength);
    const uint32_t count = params.abComputeLength;
    const uint32_t written = copies_rest ? params.abLength : count;
    if (!HasRegisters())
      routine.NeedScratch(WelfordUpdateScratch(count, SizeOf(x.type), reuses_source));
    const Values means = routine.Read("inputMean", in.mean, written);
    const Values squares = routine.Read("inputVariance", in.variance, written);
    const auto write = [&](const char* name, const Operand& to, const Values& head,
                           const Values& old) {
      const std::array parts{Reshape(head, count, 1),
                             Reshape(Block(old, 0, 1, count, written - count), written - count, 1)};
      Values whole = StackRows(parts);
      whole.id = head.id;
      routine.Write(name, to, whole);
    };
    const Values sample = routine.ReadFloats("inputX", x, count);
    const Values deviation = sample - Block(means, 0, 1, 0, count);
    const Values mean = Block(means, 0, 1, 0, count) + deviation * params.nRec;
    write("outputMean", out.mean, mean, means);
    write("outputVariance", out.variance,
          Block(squares, 0, 1, 0, count) + deviation * (sample - mean), squares);
  });
}

// Pools the lanes, each of which has seen a number of samples.
void WelfordFinalize(const Site& site, const Moments& out, const Moments& in, const Operand& counts,
                     const AscendC::WelfordFinalizePara& params, bool is_corrected) {
  if (is_corrected) RequireRegisters(site);
  Perform(site, InPlace::kSurvived, [&](Routine& routine) {
    const uint32_t lanes = params.abLength;
    RequireRange(site, "an abLength", lanes, 1, UINT32_MAX);
    if (!HasRegisters()) {
      RequireWholeBlocks(site, "an abLength", lanes, Type::kFloat);
      routine.NeedScratch(WelfordFinalizeScratch(lanes));
    }
    const Values means = routine.Read("inputMean", in.mean, lanes);
    const Values squares = routine.Read("inputVariance", in.variance, lanes);
    Values samples = ScalarLike(means, params.rnLength);
    const bool has_counts = counts.kind != Operand::kAbsent;
    const bool has_tail = params.tailCountLength != 0 && params.tailCount != 0;
    if (has_counts) {
      samples = routine.ReadFloats("counts", counts, lanes);
    } else if (has_tail) {
      RequireRange(site, "a sum of headCountLength and tailCountLength",
                   int64_t{params.headCountLength} + params.tailCountLength, lanes, lanes);
      samples = Select(Indices(routine, Type::kFloat, lanes) < params.headCountLength,
                       ScalarLike(means, params.headCount), params.tailCount);
    }
    const Values mean = has_counts || has_tail
                            ? ReduceRows(Operation::kAdd, means * samples) * params.rRec
                            : ReduceRows(Operation::kAdd, means) * params.abRec;
    const Values deviation = means - mean;
    const Values sum = ReduceRows(Operation::kAdd, squares + deviation * deviation * samples);
    routine.Write("outputMean", out.mean, mean, 1, sizeof(float));
    routine.Write("outputVariance", out.variance,
                  sum * (is_corrected ? params.rRecWithCorrection : params.rRec), 1, sizeof(float));
  });
}

}  // namespace ascsim::library
