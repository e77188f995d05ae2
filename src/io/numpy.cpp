#include "io/numpy.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zip.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>

#include "io/hdf5.hpp"
#include "nablacl/core/error.hpp"

// The format is described in the documentation of numpy.lib.format.

namespace nablacl::io {
namespace {

/// The bytes of one array, in a file or an archive.
struct Stream {
  std::string name;
  std::function<std::size_t(void* data, std::size_t bytes)> read;
  std::function<void(std::size_t bytes)> seek;  ///< ahead, if it can

  [[noreturn]] void Refuse(std::string_view fault) const { throw InputError(fmt::format("{} {}", name, fault)); }
  void Fill(void* data, std::size_t bytes) const {
    if (read(data, bytes) != bytes) Refuse("is truncated or damaged");
  }
  void Skip(std::size_t bytes) const {
    if (seek) return seek(bytes);
    std::vector<char> unused(std::min<std::size_t>(bytes, 1 << 16));
    for (; bytes > 0; bytes -= std::min(bytes, unused.size())) Fill(unused.data(), std::min(bytes, unused.size()));
  }
};

std::string ReadHeader(const Stream& stream) {
  constexpr std::size_t kLongestHeader = 1 << 16;
  std::string start(kNpyMagic.size() + 2, '\0');
  stream.Fill(start.data(), start.size());
  const int version = start[kNpyMagic.size()];
  if (!start.starts_with(kNpyMagic) || version < 1 || version > 3) stream.Refuse("is no .npy array of version 1 to 3");
  unsigned char digits[4] = {};
  stream.Fill(digits, version == 1 ? 2 : 4);
  const std::size_t length = digits[0] | digits[1] << 8 | digits[2] << 16 | std::size_t{digits[3]} << 24;
  if (length > kLongestHeader) stream.Refuse("has a header of over 64 KiB");
  std::string header(length, '\0');
  stream.Fill(header.data(), length);
  std::erase(header, ' ');
  return header;
}

/// The text from the end of `opening` up to `closing`.
std::string Between(const std::string& text, std::string_view opening, char closing) {
  const std::size_t found = text.find(opening), start = found + opening.size();
  return found == std::string::npos ? "" : text.substr(start, text.find(closing, start) - start);
}

std::vector<std::size_t> ParseShape(const Stream& stream, const std::string& tuple) {
  std::vector<std::size_t> shape;
  const char* const end = tuple.data() + tuple.size();
  for (const char* next = tuple.data(); next != end; next = std::min(next + 1, end)) {
    const auto [after, error] = std::from_chars(next, end, shape.emplace_back());
    if (error != std::errc()) stream.Refuse("has a damaged header");
    next = after;
  }
  return shape;
}

/// HDF5's description of one real number of a dtype such as "<f4", so that HDF5 can convert it.
Id NumberType(const Stream& stream, const std::string& dtype) {
  const std::map<std::string, hid_t> types = {{"f4", H5T_IEEE_F32LE},  {"f8", H5T_IEEE_F64LE}, {"c8", H5T_IEEE_F32LE},
                                              {"c16", H5T_IEEE_F64LE}, {"i1", H5T_STD_I8LE},   {"i2", H5T_STD_I16LE},
                                              {"i4", H5T_STD_I32LE},   {"i8", H5T_STD_I64LE},  {"u1", H5T_STD_U8LE},
                                              {"u2", H5T_STD_U16LE},   {"u4", H5T_STD_U32LE},  {"u8", H5T_STD_U64LE},
                                              {"b1", H5T_STD_U8LE}};
  const auto found = dtype.empty() ? types.end() : types.find(dtype.substr(1));
  if (found == types.end()) {
    stream.Refuse(fmt::format("has the dtype '{}'; save it as float32, float64, complex64, complex128 or integers",
                              dtype.empty() ? "structured" : dtype));
  }
  Id type(H5Tcopy(found->second));
  if (dtype.front() == '>') H5Tset_order(type, H5T_ORDER_BE);
  return type;
}

std::vector<double> ToRowMajor(const std::vector<double>& values, const std::vector<std::size_t>& shape,
                               std::size_t parts) {
  std::vector<std::size_t> strides(shape.size()), index(shape.size());
  std::exclusive_scan(shape.begin(), shape.end(), strides.begin(), parts, std::multiplies());
  std::vector<double> ordered(values.size());
  for (std::size_t to = 0, from = 0; to < ordered.size(); to += parts) {
    std::copy_n(&values[from], parts, &ordered[to]);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < shape[axis]) break;
      from -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return ordered;
}

/// Packs the wanted part of each of `blocks` blocks into `target`, and leaves the stream at its end.
void ReadParts(const Stream& stream, std::size_t blocks, std::size_t block_bytes, std::size_t offset, std::size_t bytes,
               char* target) {
  if (bytes == block_bytes) bytes = block_bytes *= std::exchange(blocks, 1);
  for (std::size_t block = 0; block < blocks; ++block) {
    stream.Skip(block == 0 ? offset : block_bytes - bytes);
    stream.Fill(target + block * bytes, bytes);
  }
  stream.Skip(block_bytes - offset - bytes);
  // An archive checks its checksum only when it is read to the end.
  char beyond = 0;
  if (stream.read(&beyond, 1) != 0) stream.Refuse("is damaged, or holds more than one array");
}

StoredArray Describe(const Stream& stream) {
  const std::string header = ReadHeader(stream), dtype = Between(header, "'descr':'", '\'');
  const auto type = std::make_shared<Id>(NumberType(stream, dtype));
  const bool column_major = Between(header, "'fortran_order':", ',') == "True", complex = dtype[1] == 'c';
  const std::vector<std::size_t> shape = ParseShape(stream, Between(header, "'shape':(", ')'));
  return {shape, complex, [=](std::size_t axis, std::size_t first, std::size_t count) {
            const std::size_t parts = complex ? 2 : 1;
            std::vector<std::size_t> wanted = shape;
            wanted[axis] = count;
            std::size_t slower = 1, faster = parts;
            for (std::size_t other = 0; other < shape.size(); ++other) {
              if (other != axis) ((other < axis) != column_major ? slower : faster) *= shape[other];
            }
            std::vector<double> values(slower * count * faster);
            const std::size_t step = faster * H5Tget_size(*type);
            ReadParts(stream, slower, shape[axis] * step, first * step, count * step,
                      reinterpret_cast<char*>(values.data()));
            if (values.empty()) return values;
            H5Tconvert(*type, H5T_NATIVE_DOUBLE, values.size(), values.data(), nullptr, H5P_DEFAULT);
            if (column_major) return ToRowMajor(values, wanted, parts);
            return values;
          }};
}

class NpyFile : public ArrayFile {
 public:
  explicit NpyFile(Path path) : path_(std::move(path)) {}

  std::vector<std::string> Names() const override { return {""}; }
  StoredArray Find(const std::string& /*name*/) const override {
    const auto file = std::make_shared<File>(path_, O_RDONLY);
    return Describe({path_, [file](void* data, std::size_t bytes) { return file->Read(data, bytes); },
                     [file](std::size_t bytes) { lseek(file->Descriptor(), static_cast<off_t>(bytes), SEEK_CUR); }});
  }

 private:
  Path path_;
};

class NpzFile : public ArrayFile {
 public:
  explicit NpzFile(const Path& path) : path_(path), archive_(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard) {
    if (!archive_) throw InputError(fmt::format("{} is a truncated or damaged archive", path.native()));
  }

  std::vector<std::string> Names() const override {
    std::vector<std::string> names;
    for (zip_int64_t entry = 0; entry < zip_get_num_entries(archive_.get(), 0); ++entry) {
      const char* const name = zip_get_name(archive_.get(), entry, 0);
      if (name && Path(name).extension() == ".npy") names.push_back(Path(name).replace_extension());
    }
    return names;
  }

  StoredArray Find(const std::string& name) const override {
    const std::string label = fmt::format("'{}' in {}", name, path_.native());
    zip_file_t* const opened = zip_fopen(archive_.get(), (name + ".npy").c_str(), 0);
    if (!opened) throw InputError(fmt::format("cannot read {}: {}", label, zip_strerror(archive_.get())));
    return Describe({label, [entry = std::shared_ptr<zip_file_t>(opened, zip_fclose)](void* data, std::size_t bytes) {
                       return static_cast<std::size_t>(zip_fread(entry.get(), data, bytes));
                     }});
  }

 private:
  Path path_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_;
};

}  // namespace

std::unique_ptr<ArrayFile> OpenNpy(const Path& path) { return std::make_unique<NpyFile>(path); }

std::unique_ptr<ArrayFile> OpenNpz(const Path& path) { return std::make_unique<NpzFile>(path); }

}  // namespace nablacl::io
