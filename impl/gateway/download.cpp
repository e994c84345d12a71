#include "gateway/download.hpp"

#include <prometheus/counter.h>

#include <algorithm>

#include "base/url.hpp"

namespace weir::gateway {
namespace {

// Where the file may be, in the order to try. For Usenet the guid decides, and the enclosure is the last resort.
Strings download_addresses(const Indexer& indexer, const Ticket& ticket) {
  const auto& settings = indexer.settings();
  const std::string guid = indexer.redactor().unseal(ticket.source.guid);
  const std::string enclosure = indexer.redactor().unseal(ticket.source.enclosure);
  Strings addresses;
  const auto add = [&](const std::string& url) {
    if ((is_http_url(url) || is_magnet(url)) && std::ranges::count(addresses, url) == 0) addresses.push_back(url);
  };
  const auto rebuild = [&](const std::string& id) {
    if (!id.empty()) add(indexer.api_url({{"t", settings.download_function}, {"id", id}}));
  };
  // A redirect has one try, so it takes the address that is meant for clients.
  if (ticket.protocol == Protocol::torrent || (settings.redirect_downloads && !settings.force_rebuild)) add(enclosure);
  if (ticket.protocol == Protocol::torrent && !addresses.empty()) return addresses;
  if (is_http_url(guid) && !settings.force_rebuild) {
    add(guid);
  } else {
    if (!is_http_url(guid) || !settings.redirect_downloads) rebuild(guid);
    if (is_http_url(guid)) rebuild(indexer.redactor().unseal(ticket.source.id));
  }
  add(enclosure);
  return addresses;
}

std::string stated_file_name(std::string_view disposition) {
  const std::string lowered = lower(disposition);
  if (const auto at = lowered.find("filename*=utf-8''"); at != std::string::npos) {
    return percent_decode(split(disposition.substr(lowered.find("''", at) + 2), ';').front());
  }
  const auto at = lowered.find("filename=");
  const auto value = at == std::string::npos ? "" : trim(disposition.substr(lowered.find('=', at) + 1));
  return std::string(value.starts_with('"') ? split(value.substr(1), '"').front() : split(value, ';').front());
}

Download present(const Indexer& indexer, const Ticket& ticket, const net::Response& response, payload::Payload file,
                 const std::string& url) {
  if (file.kind == payload::Kind::magnet) return {.redirect = std::move(file.bytes)};
  const bool is_nzb = file.kind == payload::Kind::nzb;
  const std::string_view ending = is_nzb ? ".nzb" : ".torrent";
  std::string name = stated_file_name(response.header("Content-Disposition"));
  if (lower(name).ends_with(ending)) name.resize(name.size() - ending.size());
  // Any change would break a torrent, and a short key could be part of an article's id by chance.
  constexpr std::size_t shortest_unique_key = 12;
  const bool can_redact = is_nzb && indexer.settings().key.size() >= shortest_unique_key;
  Download result{.protocol = is_nzb ? Protocol::usenet : Protocol::torrent,
                  .bytes = can_redact ? indexer.redactor().without_key(std::move(file.bytes)) : std::move(file.bytes),
                  .file_name = file_name_for(indexer.redactor().without_key(name.empty() ? ticket.title : name))};
  result.file_name += ending;
  const std::string_view addresses[] = {url, response.url};
  for (auto [header, value] : response.headers) {
    if (!istarts_with(header, "X-DNZB-")) continue;
    indexer.redactor().clean(value, addresses);
    if (!value.empty()) result.headers.emplace_back(std::move(header), std::move(value));
  }
  return result;
}

// One try at one address.
struct Attempt {
  Outcome<payload::Payload> file;
  net::Response response;
  bool is_wrong_address = false;  // the indexer is well, and says that this is no way to download
};

Attempt try_address(Indexer& indexer, const std::string& url, bool from_local, Millis deadline) {
  constexpr std::size_t max_file_bytes = 64 << 20;
  const auto failure = [&](const std::string& text) {
    return fail(Fault(Reason::failed, indexer.redactor().clean_message(text)));
  };
  net::Request request = indexer.request_for(url, deadline);
  request.max_bytes = max_file_bytes;
  if (parse_url(url).value_or(Url{}).origin() != parse_url(indexer.settings().url).value_or(Url{}).origin()) {
    request.reach = from_local ? net::Reach::anywhere : net::Reach::public_only;
  }
  auto response = is_magnet(url) ? net::Response{.url = url} : indexer.services().fetcher.fetch(request);
  if (!response) return {failure("it " + response.error().message)};
  if (is_magnet(response->url)) {
    auto magnet = payload::read_magnet(response->url);
    if (!magnet) return {failure("its magnet " + magnet.error().message)};
    return {*std::move(magnet)};
  }
  auto file = payload::read_file(response->body);
  if (file && response->ok()) return {*std::move(file), *std::move(response)};
  const auto document = feed::read_document(response->body);
  const auto* error = document ? std::get_if<feed::ApiError>(&*document) : nullptr;
  Fault fault = indexer.explain(*response, error, file ? "" : "its answer " + file.error().message, Use::pull);
  if (fault.reason == Reason::failed && (response->status == 404 || response->status == 410)) {
    fault = Fault(Reason::refused, fault.message, std::nullopt, no_such_item);
  }
  return {.file = fail(std::move(fault)),
          .is_wrong_address = error != nullptr ? error->code / 100 == 2 : response->ok()};
}

}  // namespace

Outcome<payload::Payload> pull(Indexer& indexer, const std::string& link, bool from_local) {
  if (!is_magnet(link)) TRY(indexer.spend(Use::pull));
  auto file = try_address(indexer, link, from_local, indexer.settings().timeout).file;
  if (!file) indexer.counters().errors.Increment();
  return file;
}

Outcome<Download> download(Indexer& indexer, const Ticket& ticket) {
  const Strings addresses = download_addresses(indexer, ticket);
  if (addresses.empty()) return fail(Fault(Reason::refused, "it gave no address", std::nullopt, no_such_item));
  if (!is_magnet(addresses.front())) TRY(indexer.spend(Use::pull));
  if (indexer.settings().redirect_downloads) return Download{.redirect = addresses.front()};

  const Clock& clock = indexer.services().clock;
  const Instant end = clock.instant() + indexer.settings().timeout;
  // A guid that is an address may be a page that needs a login, or on a host that is gone.
  const bool guid_is_a_guess = ticket.source.guid.find("://") != std::string::npos;
  std::optional<Fault> fault;
  for (const std::string& url : addresses) {
    auto [file, response, is_wrong_address] =
        try_address(indexer, url, ticket.source.from_local, std::max(end - clock.instant(), 1ms));
    if (file) return present(indexer, ticket, response, *std::move(file), url);
    fault = file.error();
    if (fault->is_limit() || clock.instant() >= end || !(is_wrong_address || guid_is_a_guess)) break;
  }
  indexer.counters().errors.Increment();
  if (!fault->is_limit()) log::warning("indexer {}: a download failed: {}", indexer.settings().name, fault->message);
  return fail(*fault);
}

}  // namespace weir::gateway
