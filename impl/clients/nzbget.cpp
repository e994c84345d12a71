#include "base/crypto.hpp"
#include "clients/remote.hpp"

namespace weir::clients {
namespace {

class Nzbget final : public Remote {
 public:
  using Remote::Remote;

  bool takes(payload::Kind kind) const override { return kind == payload::Kind::nzb; }

  Result<Receipt> add(const Handover& handover) override {
    const AddOptions& options = handover.options;
    Json parameters = Json::array();  // {Name, Value} objects, as documented, would be stored as two parameters
    if (!options.password.empty()) parameters.push_back({{"*Unpack:Password", options.password}});
    const int priority = (static_cast<int>(options.priority) - 1) * 50;
    const Json id =
        TRY(call("append", {file_name_for(handover.title) + ".nzb", to_base64(handover.payload.bytes), options.category,
                            priority, /*to the top*/ false, options.paused.value_or(false), dupe_key(handover),
                            /*dupe score*/ 0, "SCORE", parameters}));
    if (!id.is_number() || id <= 0) return fail(Errc::failed, "NZBGet did not add it; its own log says why");

    // Garbage and duplicates get an id too, and go straight to the history.
    const auto status = TRY(find_status("/NZBID", id));
    if (!status) return fail(Errc::failed, "NZBGet gave it an id but lists it nowhere; its own log says why");
    if (status == unreadable) return fail(Errc::invalid, "NZBGet rejects it as not a valid NZB");
    const bool is_duplicate = status == "DELETED/COPY" || status == "DELETED/DUPE" || status == "DELETED/GOOD";
    return is_duplicate ? Receipt::already_there : Receipt::added;
  }

  Result<bool> has(const Handover& handover) override {
    const auto status = TRY(find_status("/DupeKey", dupe_key(handover)));
    return status && status != unreadable;
  }

  // The add-only account may ask for the version, but could not look a job up.
  Result<std::string> test() override {
    TRY(call("listgroups", {0}));
    return text_at(TRY(call("version", Json::array())), "");
  }

 private:
  static constexpr std::string_view unreadable = "FAILURE/SCAN";
  static std::string dupe_key(const Handover& handover) { return "weir-" + handover.key; }

  // Jobs move from the queue to the history, so in this order none is missed.
  Result<std::optional<std::string>> find_status(const char* field, const Json& value) {
    for (const bool in_queue : {true, false}) {
      const Json jobs = TRY(in_queue ? call("listgroups", {0}) : call("history", {/*with hidden rows*/ true}));
      if (!jobs.is_array()) return not_like("NZBGet");
      for (const Json& job : jobs) {
        if (value_at(job, field) == value) return text_at(job, "/Status");
      }
    }
    return std::nullopt;
  }

  Result<Json> call(const char* method, const Json& parameters) {
    Json answer = TRY(send(json_request("/jsonrpc", {{"method", method}, {"params", parameters}})).and_then(json_of));
    if (answer.contains("result")) return std::move(answer["result"]);
    const std::string error = text_at(answer, "/error/message");
    if (error.empty()) return not_like("NZBGet");
    return fail(Errc::failed, "NZBGet says: {}", truncate(error, 200));
  }
};

}  // namespace

std::unique_ptr<Client> make_nzbget(const config::ClientSettings& settings, net::Fetcher& fetcher) {
  return std::make_unique<Nzbget>(settings, fetcher);
}

}  // namespace weir::clients
