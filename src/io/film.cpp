#include <fcntl.h>
#include <zlib.h>

#include "io/big_endian.hpp"
#include "nablacl/io/picture.hpp"

// An animated PNG, as the third edition of the PNG specification has it. Each frame keeps its compressed pixels.
namespace nablacl::io {
namespace {

std::string Words(std::initializer_list<std::size_t> numbers) {
  std::string bytes;
  for (const std::size_t number : numbers) AppendBigEndian(bytes, static_cast<std::uint32_t>(number));
  return bytes;
}

std::string Chunk(const std::string& type_and_data) {
  const auto* const bytes = reinterpret_cast<const unsigned char*>(type_and_data.data());
  return Words({type_and_data.size() - 4}) + type_and_data + Words({crc32_z(0, bytes, type_and_data.size())});
}

/// The data of all chunks of one type.
std::string DataOf(std::string_view png, std::string_view type) {
  std::string data;
  for (png.remove_prefix(std::min<std::size_t>(8, png.size())); png.size() >= 12;) {
    std::size_t length = 0;
    for (const unsigned char byte : png.substr(0, 4)) length = length << 8 | byte;
    if (png.substr(4, 4) == type) data += png.substr(8, length);
    png.remove_prefix(std::min(length + 12, png.size()));
  }
  return data;
}

}  // namespace

void SaveFilm(const Path& path, const std::vector<Path>& pictures) {
  if (pictures.empty()) return;
  constexpr std::size_t kFramesPerSecond = 15;
  const auto read = [](const Path& picture) { return ReadFile(picture, std::filesystem::file_size(picture)); };
  const std::string last = read(pictures.back()), header = DataOf(last, "IHDR");
  const auto opening = [&](std::size_t frames) {
    return last.substr(0, 8) + Chunk("IHDR" + header) + Chunk("acTL" + Words({frames, 0}));
  };
  PendingFile pending(path);
  File film(pending.Temporary(), O_WRONLY | O_CREAT | O_TRUNC);
  std::size_t frames = 0, sequence = 0, end = opening(0).size();
  for (const Path& picture : pictures) {
    const std::string png = read(picture);
    if (DataOf(png, "IHDR") != header) continue;  // from before a restart that changed the slice
    // The frame's size, its place, its duration as a fraction, and that it replaces the one before.
    std::string frame = Chunk("fcTL" + Words({sequence++}) + header.substr(0, 8) +
                              Words({0, 0, 1 << 16 | kFramesPerSecond}) + std::string(2, '\0'));
    frame += Chunk((frames++ == 0 ? "IDAT" : "fdAT" + Words({sequence++})) + DataOf(png, "IDAT"));
    film.WriteAt(end, frame);
    end += frame.size();
  }
  film.WriteAt(end, Chunk("IEND"));
  film.WriteAt(0, opening(frames));
  film.Close();
  pending.Commit();
}

}  // namespace nablacl::io
