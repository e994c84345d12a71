#include <thread>

#include "base/url.hpp"
#include "clients/remote.hpp"

namespace weir::clients {
namespace {

class Sabnzbd final : public Remote {
 public:
  using Remote::Remote;

  bool takes(payload::Kind kind) const override { return kind == payload::Kind::nzb; }

  Result<Receipt> add(const Handover& handover) override {
    const AddOptions& options = handover.options;
    Fields query{{"mode", "addfile"}, {"nzbname", job_name(handover)}, {"priority", priority_of(options)}};
    if (!options.category.empty()) query.emplace_back("cat", options.category);
    if (!options.password.empty()) query.emplace_back("password", options.password);
    may_be_adding_ = true;
    const Json answer = TRY(call(query, {{"name", handover.payload.bytes, job_name(handover) + ".nzb"}}));
    may_be_adding_ = false;
    if (!value_at(answer, "/status").is_boolean()) return not_like("SABnzbd");
    if (!value_at(answer, "/nzo_ids").empty()) return Receipt::added;
    return fail(Errc::invalid, "SABnzbd rejects it as not a valid NZB, or discards it as a duplicate");
  }

  // An add whose caller went away goes on, and a large NZB takes a while to read. SABnzbd would queue it twice.
  Result<bool> has(const Handover& handover) override {
    bool is_known = TRY(knows(handover.key));
    if (!is_known && may_be_adding_) {
      std::this_thread::sleep_for(2s);
      is_known = TRY(knows(handover.key));
      may_be_adding_ = false;
    }
    return is_known;
  }

  // mode=version needs no key, and the NZB key could add but never look a job up. The queue needs the full key.
  Result<std::string> test() override {
    std::string version = text_at(TRY(call({{"mode", "queue"}, {"limit", "1"}})), "/queue/version");
    if (version.empty()) return not_like("SABnzbd");
    return version;
  }

 private:
  // The name is all that a job can be found by. From "/", "{{" or "password=" on, it would be read as a password.
  static std::string job_name(const Handover& handover) {
    const std::string title = replace_all(replace_all(file_name_for(handover.title), "{", "("), "}", ")");
    return fmt::format("{} [{}]", replace_all(title, "=", "-"), handover.key);
  }

  static const char* priority_of(const AddOptions& options) {
    if (options.paused.value_or(false)) return "-2";
    if (options.priority == Priority::normal) return "-100";  // the category's
    return options.priority == Priority::high ? "1" : "-1";
  }

  // Jobs move from the queue to the history and on to its archive, so in this order none is missed.
  Result<bool> knows(const std::string& key) {
    return TRY(lists({{"mode", "queue"}}, "/queue/slots", "/filename", key)) ||
           TRY(lists({{"mode", "history"}}, "/history/slots", "/name", key)) ||
           TRY(lists({{"mode", "history"}, {"archive", "1"}}, "/history/slots", "/name", key));
  }

  Result<bool> lists(Fields query, const char* slots, const char* name, const std::string& key) {
    query.emplace_back("search", key);
    const Json answer = TRY(call(std::move(query)));
    if (!value_at(answer, slots).is_array()) return not_like("SABnzbd");
    for (const Json& job : value_at(answer, slots)) {
      if (text_at(job, name).find(key) != std::string::npos) return true;
    }
    return false;
  }

  Result<Json> call(Fields query, std::vector<net::FormPart> parts = {}) {
    query.insert(query.end(), {{"output", "json"}, {"apikey", settings().api_key}});
    Json answer =
        TRY(send({.url = endpoint("/api") + '?' + encode_query(query), .parts = std::move(parts)}).and_then(json_of));
    const std::string error = text_at(answer, "/error");
    if (error.empty()) return answer;
    return fail(error.starts_with("API Key") ? Errc::unavailable : Errc::failed, "SABnzbd says: {}",
                truncate(error, 200));
  }

  bool may_be_adding_ = true;  // also for the process before this one
};

}  // namespace

std::unique_ptr<Client> make_sabnzbd(const config::ClientSettings& settings, net::Fetcher& fetcher) {
  return std::make_unique<Sabnzbd>(settings, fetcher);
}

}  // namespace weir::clients
