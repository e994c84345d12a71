#include <fcntl.h>
#include <unistd.h>

#include "base/crypto.hpp"
#include "base/secret.hpp"
#include "base/url.hpp"
#include "clients/folder.hpp"
#include "delivery/retrieval.hpp"

// The part of a Retrieval that writes a file.
namespace weir::delivery {
namespace {

// The database may be on the same disk.
constexpr std::int64_t disk_reserve = 256 << 20;
constexpr std::int64_t bytes_between_disk_checks = 64 << 20;

std::int64_t size_on_disk(const Path& file) {
  std::error_code missing;
  const auto size = std::filesystem::file_size(file, missing);
  return missing ? 0 : static_cast<std::int64_t>(size);
}

std::string extension_for(const std::string& link, std::string_view media_type) {
  static const std::map<std::string, std::string, std::less<>> by_type{
      {"audio/mpeg", ".mp3"},      {"audio/mp4", ".m4a"},      {"audio/x-m4a", ".m4a"}, {"audio/ogg", ".ogg"},
      {"audio/opus", ".opus"},     {"audio/flac", ".flac"},    {"video/mp4", ".mp4"},   {"video/webm", ".webm"},
      {"application/pdf", ".pdf"}, {"application/zip", ".zip"}};
  const std::string own(extension_of(parse_url(link).value_or(Url{}).last_segment()));
  const auto known = by_type.find(media_type.substr(0, media_type.find(';')));
  const bool names_a_script = own.empty() || own == ".php" || own == ".aspx" || own == ".cgi";
  return names_a_script && known != by_type.end() ? known->second : own;
}

class FileSink final : public net::Sink {
 public:
  FileSink(Retrieval& retrieval, const net::Request& request, bool may_be_payload)
      : retrieval_(retrieval), request_(request), may_be_payload_(may_be_payload) {}

  Result<> begin(const net::Response& head) override {
    const auto range = head.header("Content-Range");
    const bool resumes = head.status == 206;
    const auto total =
        parse_number(resumes ? range.substr(range.rfind('/') + 1) : head.header("Content-Length")).value_or(0);
    version_ = fmt::format("{} {} {}", total, head.header("ETag"), head.header("Last-Modified"));
    media_type = lower(head.header("Content-Type"));
    const bool is_same_file = request_.resume_from == 0 || version_ == retrieval_.recipe.staged_version;
    if (resumes && (!is_same_file || !range.starts_with(fmt::format("bytes {}-", request_.resume_from)))) {
      must_restart = true;
      return fail(Errc::failed, "sent another part than was asked for");
    }
    retrieval_.transfer.total = total;
    retrieval_.transfer.done = resumes ? request_.resume_from : 0;
    may_be_payload_ &= retrieval_.transfer.done == 0;
    return {};
  }

  Result<> write(std::string_view bytes) override {
    if (retrieval_.transfer.stop.stop_requested()) return fail(Errc::failed, "was cancelled");
    if (file_) return append(bytes);
    // What starts like bencode or markup is held back, since the save path may exist only on a client's machine.
    held += bytes;
    const auto first = held.find_first_not_of(" \t\r\n\xef\xbb\xbf");
    const bool is_undecided = first == std::string::npos || held[first] == 'd' || held[first] == '<';
    return may_be_payload_ && is_undecided && held.size() <= request_.max_bytes ? Result<>() : flush();
  }

  Result<> flush() {
    if (file_) return {};
    path_ = TRY(retrieval_.begin_staging(version_));
    file_.emplace(::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
    if (file_->get() < 0 || ::ftruncate(file_->get(), retrieval_.transfer.done) != 0) {
      return fail_with_errno("write", path_);
    }
    return append(std::exchange(held, {}));
  }

  std::string held;
  std::string media_type;
  bool must_restart = false;

 private:
  Result<> append(std::string_view bytes) {
    auto& transfer = retrieval_.transfer;
    if (transfer.done >= next_disk_check_) {
      next_disk_check_ = transfer.done + bytes_between_disk_checks;
      const auto wanted =
          static_cast<std::uintmax_t>(std::max<std::int64_t>(transfer.total - transfer.done, 0)) + disk_reserve;
      std::error_code unknown;
      if (std::filesystem::space(path_, unknown).available < wanted) {
        return fail(Errc::failed, "does not fit in {} with 256 MiB to spare", path_.parent_path().string());
      }
    }
    if (!write_all(*file_, bytes)) return fail_with_errno("write", path_);
    transfer.done += static_cast<std::int64_t>(bytes.size());
    return {};
  }

  Retrieval& retrieval_;
  const net::Request& request_;
  bool may_be_payload_;
  std::string version_;
  Path path_;
  std::optional<Fd> file_;
  std::int64_t next_disk_check_ = 0;
};

}  // namespace

Path Retrieval::staged_path(const std::string& in) const {
  return clients::Folder(downloads).staged_path({.key = grab.key, .options = {.save_path = in}});
}

Result<Path> Retrieval::begin_staging(const std::string& version) {
  if (recipe.staged_in && recipe.staged_in != save_path) ::unlink(staged_path(*recipe.staged_in).c_str());
  recipe.staged_in = save_path;
  recipe.staged_version = version;
  TRY(context.db.write([&](store::Sql& sql) -> Result<> {
    const auto current = store::find_grab(sql, grab.id);
    if (!current || current->is_settled()) return fail(Errc::failed, "was cancelled");
    auto stored = store::recipe_of(sql, grab.id);
    stored.staged_in = save_path;
    stored.staged_version = version;
    store::save_recipe(sql, grab.id, stored);
    return {};
  }));
  TRY(make_folder(staged_path(save_path).parent_path()));
  return staged_path(save_path);
}

Result<payload::Payload> Retrieval::finish_staging(std::string_view extension) {
  const Path path = staged_path(save_path);
  const Fd staged(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (staged.get() < 0 || ::fsync(staged.get()) != 0) return fail_with_errno("write", path);
  TRY(sync_folder(path.parent_path()));
  if (!sha256.empty()) {
    std::string block(1 << 20, '\0');
    const auto digest = to_hex(sha256_of_pieces([&] {
      return std::string_view(block).substr(0, std::max<ssize_t>(::read(staged.get(), block.data(), block.size()), 0));
    }));
    if (digest != sha256) {
      ::unlink(path.c_str());
      return fail(Errc::invalid, "checksum mismatch: the release states the SHA-256 {}, but the download has {}",
                  sha256, digest);
    }
  }
  const bool has_extension = lower(grab.title).ends_with(lower(extension));
  return payload::Payload{.kind = payload::Kind::file,
                          .name = grab.title + std::string(has_extension ? "" : extension),
                          .size = size_on_disk(path)};
}

Result<payload::Payload> Retrieval::file(net::Request request, bool may_be_payload) {
  FileSink sink(*this, request, may_be_payload);
  const auto had = recipe.staged_in == save_path ? size_on_disk(staged_path(save_path)) : 0;
  request.sink = &sink;
  request.resume_from = had;
  const auto response = egress.send(engine, request);
  if (had > 0 && (sink.must_restart || (response && response->status == 416))) {
    if (::unlink(staged_path(save_path).c_str()) != 0) return fail_with_errno("remove", staged_path(save_path));
    return file(std::move(request), may_be_payload);
  }
  made_progress |= transfer.done > had;
  if (!response) return fail(response.error());
  if (is_magnet(response->url) && may_be_payload) return payload::read_magnet(response->url);
  if (!response->ok()) return fail(egress.refusal(request.url, *response));

  const auto type = recipe.media_type.empty() ? sink.media_type : recipe.media_type;
  const auto extension = may_be_payload ? extension_for(request.url, type) : "";
  if (may_be_payload && !sink.held.empty()) {
    auto read = payload::read_file(sink.held);
    if (read) return read;
    if (names_a_payload("", sink.media_type)) {
      return fail(Errc::failed, "{} {}", mask_url(request.url), read.error().message);
    }
    if (sink.media_type.starts_with("text/html") && !extension.starts_with(".htm") &&
        !recipe.media_type.starts_with("text/html")) {
      return fail(Errc::failed, "{} is not a file: an HTML page came back", mask_url(request.url));
    }
  }
  const bool is_cut = transfer.total > transfer.done + static_cast<std::int64_t>(sink.held.size());
  TRY(sink.flush());
  if (is_cut) return fail(Errc::failed, "{} sent only a part of the file", mask_url(request.url));
  return finish_staging(extension);
}

}  // namespace weir::delivery
