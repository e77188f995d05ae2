#pragma once

#include <hdf5.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "nablacl/io/files.hpp"

namespace nablacl::io {

/// Owns an HDF5 identifier of any kind.
class Id {
 public:
  explicit Id(hid_t id = H5I_INVALID_HID) : id_(id) {}
  Id(Id&& other) noexcept : id_(other.Release()) {}
  Id& operator=(Id other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }  // NOLINT(google-explicit-constructor)
  hid_t Release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

using Shape = std::vector<hsize_t>;

/// An open HDF5 file. A failure throws InputError when reading and Error when writing, with the path and the cause.
/// Objects are named by their path in the file.
class Hdf5File {
 public:
  static Hdf5File Open(const Path& path);
  /// The first `user_block` bytes of the file are left to the caller.
  static Hdf5File Create(const Path& path, std::size_t user_block = 0);
  /// Unlike the destructor, it reports what could not be written. Each Id from this file must be gone.
  void Close() { Check(H5Fclose(file_.Release())); }

  hid_t Root() const { return file_; }
  const Path& GetPath() const { return path_; }

  template <class Status>
  Status Check(Status status) const {
    if (status < 0) Fail();
    return status;
  }
  Id Own(hid_t id) const { return Id(Check(id)); }

  /// Contiguous, and without time stamps, so that equal runs write equal files. An empty shape is a scalar.
  Id CreateDataset(const std::string& name, hid_t type, const Shape& shape) const;
  /// A virtual dataset, whose slabs are the datasets of the same name in `files`. A missing one reads as NaNs.
  Id CreateStack(const std::string& name, hid_t type, const Shape& shape, const std::vector<std::string>& files) const;
  Id WriteDataset(const std::string& name, hid_t type, const Shape& shape, const void* values) const;
  /// Writes `count` elements from number `first` on. Both ends lie between slabs of the slowest axis longer than 1.
  void WriteSlabs(hid_t dataset, hid_t type, hsize_t first, hsize_t count, const void* values) const;
  void WriteBox(hid_t dataset, hid_t type, const Shape& start, const Shape& extent, const void* values) const;
  /// Reads the elements whose index along `axis` is among the ascending `indices`.
  void ReadAt(hid_t dataset, hid_t type, std::size_t axis, const std::vector<int>& indices, void* values) const;
  Id OpenDataset(const std::string& name, hid_t access = H5P_DEFAULT) const;
  Shape ShapeOf(hid_t dataset) const;
  /// All datasets, in groups too, as paths without the first slash. What cannot be opened may be one, and is listed.
  std::vector<std::string> Datasets() const;
  /// Whether that list has the name, or would if it followed links to groups.
  bool Holds(const std::string& name) const;

  void SetText(hid_t object, const std::string& name, const std::string& text) const;
  void SetNumber(const std::string& name, double value) const { Set(file_, name, H5T_NATIVE_DOUBLE, {}, &value); }
  void SetInteger(const std::string& name, std::int64_t value) const { Set(file_, name, H5T_NATIVE_INT64, {}, &value); }
  void Set(hid_t object, const std::string& name, hid_t type, const Shape& shape, const void* values) const;

  /// An attribute's text, of fixed or variable length.
  std::string Text(hid_t object, const std::string& name) const;
  std::vector<double> Numbers(hid_t object, const std::string& name) const;

  // These read attributes of the root group.
  bool Has(const std::string& name) const { return Check(H5Aexists(file_, name.c_str())) > 0; }
  std::string Text(const std::string& name) const { return Text(file_, name); }
  std::vector<double> Numbers(const std::string& name) const { return Numbers(file_, name); }
  double Number(const std::string& name) const { return Numbers(name).front(); }

 private:
  Hdf5File(Path path, bool writing);
  [[noreturn]] void Fail() const;
  Id Space(const Shape& shape) const;
  Id AccessList() const;

  Path path_;
  bool writing_;
  Id file_;
};

/// UTF-8 of any length.
Id TextType();

/// std::complex<double>, by default as h5py stores it.
Id ComplexType(const char* real = "r", const char* imaginary = "i");

}  // namespace nablacl::io
