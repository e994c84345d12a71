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
    may_be_adding_ = true;
    const Json id =
        TRY(call("append", {file_name_for(handover.title) + ".nzb", to_base64(handover.payload.bytes), options.category,
                            priority, /*to the top*/ false, options.paused.value_or(false), dupe_key(handover),
                            /*dupe score*/ 0, "SCORE", parameters}));
    may_be_adding_ = false;
    if (!id.is_number() || id <= 0) return fail(Errc::failed, "NZBGet did not add it; its own log says why");

    // Garbage and duplicates get an id too, and go straight to the history.
    const Json job = TRY(find_job("/NZBID", id));
    if (job.is_null()) return fail(Errc::failed, "NZBGet gave it an id but lists it nowhere; its own log says why");
    const std::string status = text_at(job, "/Status");
    if (status == unreadable) return fail(Errc::invalid, "NZBGet rejects it as not a valid NZB");
    if (status == "DELETED/COPY" || status == "DELETED/DUPE" || status == "DELETED/GOOD") return Receipt::already_there;
    TRY(mend_password(id, options.password));
    return Receipt::added;
  }

  Result<bool> has(const Handover& handover) override {
    // An append whose caller went away goes on, and is listed only once it is scanned. This waits for that.
    if (may_be_adding_) TRY(call("scan", {/*synchronously*/ true}));
    may_be_adding_ = false;
    const Json job = TRY(find_job("/DupeKey", dupe_key(handover)));
    if (job.is_null() || text_at(job, "/Status") == unreadable) return false;
    TRY(mend_password(value_at(job, "/NZBID"), handover.options.password));
    return true;
  }

  // The add-only account may ask for the version, but could not look a job up.
  Result<std::string> test() override {
    TRY(call("listgroups", {0}));
    return text_at(TRY(call("version", Json::array())), "");
  }

 private:
  static constexpr std::string_view unreadable = "FAILURE/SCAN";
  static std::string dupe_key(const Handover& handover) { return "weir-" + handover.key; }

  // append keeps JSON's backslashes in a parameter's value, where editqueue decodes them.
  Result<> mend_password(const Json& id, const std::string& password) {
    if (password.find_first_of("\"\\\t") == std::string::npos) return {};
    TRY(call("editqueue", {"GroupSetParameter", "*Unpack:Password=" + password, Json::array({id})}));
    return {};
  }

  // Null if there is none. Jobs move from the queue to the history, so in this order none is missed.
  Result<Json> find_job(const char* field, const Json& value) {
    for (const bool in_queue : {true, false}) {
      const Json jobs = TRY(in_queue ? call("listgroups", {0}) : call("history", {/*with hidden rows*/ true}));
      if (!jobs.is_array()) return not_like("NZBGet");
      for (const Json& job : jobs) {
        if (value_at(job, field) == value) return job;
      }
    }
    return Json();
  }

  Result<Json> call(const char* method, const Json& parameters) {
    Json answer = TRY(send(json_request("/jsonrpc", {{"method", method}, {"params", parameters}})).and_then(json_of));
    if (answer.contains("result")) return std::move(answer["result"]);
    const std::string error = text_at(answer, "/error/message");
    if (error.empty()) return not_like("NZBGet");
    return fail(Errc::failed, "NZBGet says: {}", truncate(error, 200));
  }

  bool may_be_adding_ = true;  // also for the process before this one
};

}  // namespace

std::unique_ptr<Client> make_nzbget(const config::ClientSettings& settings, net::Fetcher& fetcher) {
  return std::make_unique<Nzbget>(settings, fetcher);
}

}  // namespace weir::clients
