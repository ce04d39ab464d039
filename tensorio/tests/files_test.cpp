// Properties of the readers. tests/cli checks the same files against NumPy and safetensors.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "tensorio/file.h"
#include "tensorio/reader.h"
#include "tensorio/writer.h"

namespace tensorio {
namespace {

struct Sample {
  std::string path;
  TensorInfo info;
  std::string bytes;
};

int Below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }

class Files : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  Sample WriteAnySample(const char* name, bool column_major = false) {
    constexpr ElementType kTypes[] = {ElementType::kFloat32,  ElementType::kFloat16,
                                      ElementType::kBFloat16, ElementType::kFloat64,
                                      ElementType::kInt8,     ElementType::kUInt64};
    Sample sample{folder_ / name, {kTypes[Below(std::size(kTypes))], {}, "x", column_major}, {}};
    for (int rank = Below(5); rank > 0; --rank) sample.info.shape.push_back(Below(5));
    sample.bytes.resize(sample.info.count() * SizeOf(sample.info.type));
    for (std::size_t i = 0; i < sample.bytes.size(); ++i)
      sample.bytes[i] = static_cast<char>(i % 251);
    std::filesystem::remove(sample.path);  // A writer keeps the file that the last trial damaged.
    Writer writer(sample.path, sample.info);
    writer.Append(sample.bytes.data(), sample.info.count());
    writer.Commit();
    return sample;
  }

  Sample WriteAnySampleWithHeader() {
    return WriteAnySample(Below(2) == 0 ? "t.npy" : "t.safetensors");
  }

  const std::filesystem::path folder_ = testing::TempDir() + "tensorio-" + std::to_string(getpid());
};

std::string ReadFrom(Reader& reader, int64_t first) {
  const int64_t count = reader.info().count() - first;
  std::string bytes(count * SizeOf(reader.info().type), '\0');
  reader.Read(first, count, bytes.data());
  return bytes;
}

TEST_F(Files, AnyPieceOfAnyTensorReadsBack) {
  EXPECT_TRUE(rc::check([&] {
    constexpr const char* kNames[] = {"t.npy", "t.safetensors", "t.bin"};
    const Sample sample = WriteAnySample(kNames[Below(3)]);
    Reader reader(sample.path, {sample.info.type, sample.info.shape, {}});
    RC_ASSERT(reader.info().type == sample.info.type && reader.info().shape == sample.info.shape);
    const int first = Below(static_cast<int>(sample.info.count()) + 1);
    RC_ASSERT(ReadFrom(reader, first) == sample.bytes.substr(first * SizeOf(sample.info.type)));
  }));
}

TEST_F(Files, ColumnMajorDataComesOutRowMajor) {
  EXPECT_TRUE(rc::check([&] {
    const Sample sample = WriteAnySample("t.npy", true);
    const std::size_t size = SizeOf(sample.info.type);
    std::string row_major(sample.bytes.size(), '\0');
    for (int64_t stored = 0; stored < sample.info.count(); ++stored) {
      int64_t position = 0;
      int64_t rest = stored;
      for (const int64_t extent : sample.info.shape) {
        position = position * extent + rest % extent;
        rest /= extent;
      }
      row_major.replace(position * size, size, sample.bytes, stored * size, size);
    }
    Reader reader(sample.path, {sample.info.type, {}, {}});
    const int first = Below(static_cast<int>(sample.info.count()) + 1);
    RC_ASSERT(ReadFrom(reader, first) == row_major.substr(first * size));
  }));
}

TEST_F(Files, EveryTruncationIsRefused) {
  EXPECT_TRUE(rc::check([&] {
    const Sample sample = WriteAnySampleWithHeader();
    std::filesystem::resize_file(sample.path,
                                 Below(static_cast<int>(std::filesystem::file_size(sample.path))));
    RC_ASSERT_THROWS_AS(Reader(sample.path, {sample.info.type, {}, {}}), FileError);
  }));
}

TEST_F(Files, ADamagedHeaderIsRefusedOrStaysInsideTheFile) {
  EXPECT_TRUE(rc::check([&] {
    const Sample sample = WriteAnySampleWithHeader();
    const auto file_bytes = std::filesystem::file_size(sample.path);
    {
      constexpr std::string_view kDamage = "09-,:[]{}()'\"eV \x7f\xff";
      std::fstream file(sample.path, std::ios::in | std::ios::out | std::ios::binary);
      for (int hits = 1 + Below(3); hits > 0; --hits) {
        file.seekp(Below(static_cast<int>(file_bytes - sample.bytes.size())));
        file.put(kDamage[Below(kDamage.size())]);
      }
    }
    std::optional<Reader> reader;
    try {
      reader.emplace(sample.path, ReadHints{sample.info.type, {}, {}});
    } catch (const FileError& error) {
      RC_ASSERT(std::string_view(error.what()).starts_with(sample.path));
      return;
    }
    RC_ASSERT(ReadFrom(*reader, 0).size() < file_bytes);
  }));
}

TEST_F(Files, AnUnfinishedWriteLeavesTheFolderAsItWas) {
  const std::string path = folder_ / "t.bin";
  std::ofstream(path) << "old";
  {
    Writer writer(path, {ElementType::kInt8, {4}, "", false});
    writer.Append("ab", 2);
    EXPECT_THROW(writer.Commit(), std::logic_error);
  }
  const InputFile file(path);
  EXPECT_EQ(file.ReadText(0, file.size()), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_), {}), 1);
}

}  // namespace
}  // namespace tensorio
