#include "delivery/retrieval.hpp"

#include "base/secret.hpp"
#include "base/url.hpp"

namespace weir::delivery {

std::shared_ptr<Transfers::Transfer> Transfers::begin(store::Id grab) {
  const std::lock_guard lock(mutex_);
  std::erase_if(running_, [](const auto& entry) { return entry.second.expired(); });
  const auto transfer = std::make_shared<Transfer>();
  running_[grab] = transfer;
  return transfer;
}

std::shared_ptr<Transfers::Transfer> Transfers::find(store::Id grab) {
  const std::lock_guard lock(mutex_);
  const auto found = running_.find(grab);
  return found == running_.end() ? nullptr : found->second.lock();
}

void Transfers::cancel(store::Id grab) {
  if (const auto transfer = find(grab)) transfer->stop.request_stop();
}

bool names_a_payload(const std::string& link, std::string_view media_type) {
  const auto url = parse_url(link);
  const std::string name = url && url->is_http() ? lower(url->last_segment()) : "";
  return is_magnet(link) || name.ends_with(".torrent") || name.ends_with(".nzb") ||
         istarts_with(media_type, "application/x-bittorrent") || istarts_with(media_type, "application/x-nzb");
}

net::Request Retrieval::request_for(std::string link) const {
  return {.url = std::move(link),
          .reach = grab.from_local ? net::Reach::anywhere : net::Reach::public_only,
          .max_bytes = 10 << 20};
}

Result<payload::Payload> Retrieval::payload(const std::string& link) {
  if (link.empty()) return fail(Errc::invalid, "the article has no torrent link");
  if (is_magnet(link)) return payload::read_magnet(link);
  const net::Response response = TRY(egress.fetch(engine, request_for(link)));
  auto read = is_magnet(response.url) ? payload::read_magnet(response.url) : payload::read_file(response.body);
  if (read) return read;
  // What came back may be a sign-in page or a passing fault, so it does not condemn the article.
  return fail(Errc::failed, "{} {}", mask_url(link), read.error().message);
}

Result<Retrieved> Retrieval::link_or_mirror(bool allows_ftp) {
  const auto from = [&](const std::string& link) {
    if (!grab.is_download || names_a_payload(link, recipe.media_type)) return payload(link);
    net::Request request = request_for(link);
    request.allows_ftp = allows_ftp;
    return file(request, true);
  };
  auto got = from(grab.link);
  for (const std::string& mirror : Strings(recipe.mirrors)) {
    if (got || transfer.stop.stop_requested()) break;
    const std::string earlier = got.error().message;
    if (got = from(mirror); !got) {
      got = fail(got.error().code == Errc::conflict ? Errc::conflict : Errc::failed, "{}; {}", earlier,
                 got.error().message);
    }
  }
  return TRY(std::move(got));
}

}  // namespace weir::delivery
