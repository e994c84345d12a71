#include "cli/check.hpp"

#include "base/url.hpp"
#include "gateway/gateway.hpp"
#include "store/categories.hpp"
#include "store/definitions.hpp"
#include "store/subscriptions.hpp"

namespace weir::cli {
namespace {

struct Trial {
  const char* kind;
  std::string name;
  std::function<Result<std::string>()> run;  // says what it found
};

Result<std::string> try_database(const delivery::Context& context) {
  return context.db.read([&](store::Sql& sql) -> Result<std::string> {
    for (const auto& stored : store::all_subscriptions(sql)) TRY(context.vault.unseal(stored.secret));
    for (const auto& indexer : store::all_indexers(sql)) TRY(context.vault.unseal(indexer.secret));
    return "it can be read whole, and holds " + counted(std::ssize(store::every_source(sql)), "source");
  });
}

// Asks for the front page of a site that this engine polls anyway, so no stranger is contacted and no passkey is sent.
Result<std::string> try_route(polling::Pipeline& pipeline, Engine engine) {
  const delivery::Context& context = pipeline.context;
  const auto way = delivery::way_out(context.settings, engine);
  std::string site;
  bool is_used = engine == Engine::race;
  TRY(context.db.read([&](store::Sql& sql) {
    for (const auto& category : store::all_categories(sql)) is_used |= category.mode == engine;
    for (const auto& feed : store::all_sources(sql)) {
      if (pipeline.outbox.rules().current(sql)->engine_of_feed(sql, feed.url) == engine &&
          (site.empty() || feed.failures == 0)) {
        site = parse_url(feed.url).value_or(Url{}).origin();
      }
    }
  }));
  if (way.blocked && !is_used && way.route.is_direct()) return "blocked by the kill switch, and no category uses it";
  if (way.blocked) return fail(Errc::conflict, "{}", *way.blocked);
  if (way.route.is_direct()) return way.via();
  if (!site.empty()) {
    TRY(context.service_fetcher.fetch({.url = site, .route = way.route, .deadline = 15s, .follow_redirects = false}));
    return fmt::format("{} reaches {}", way.via(), site);
  }
  if (const auto proxy = parse_url(way.route.proxy)) {
    // Any answer will do, even one that is not HTTP.
    const auto address = "http" + proxy->origin().substr(proxy->scheme.size());
    const auto answer =
        context.service_fetcher.fetch({.url = proxy->port == 0 ? "http://" + proxy->host + ":1080" : address,
                                       .route = {.interface = way.route.interface, .dns = way.route.dns},
                                       .deadline = 3s,
                                       .follow_redirects = false});
    if (!answer && answer.error().code == Errc::unavailable) {
      return fail(Errc::unavailable, "the proxy cannot be reached: {}", answer.error().message);
    }
  }
  return way.via() + " is there; with a feed, a request would be tried too";
}

Result<std::string> try_indexer(gateway::Indexer& indexer) {
  const auto refuse = [](const gateway::Fault& fault) { return fail(Errc::failed, "{}", fault.message); };
  net::Response response;
  const auto caps = indexer.ask_caps(indexer.settings().timeout, response);
  if (caps && indexer.settings().hit_limit > 0) return "it answers; no search was spent on trying the key";
  if (!caps && indexer.settings().hit_limit > 0) return refuse(caps.error());
  const auto found = indexer.list({{"t", "search"}, {"limit", "1"}}, indexer.settings().timeout);
  if (!found) return refuse(caps ? found.error() : caps.error());
  return "it answers, and takes the key";
}

std::vector<Trial> trials_of(Daemon& daemon) {
  polling::Pipeline& pipeline = daemon.pipeline;
  const Path& file = daemon.installation.settings_file;
  std::vector<Trial> trials{
      {"settings", file.filename(),
       [&] { return exists(file) ? file.string() + " is valid" : "there is none, so the defaults apply"; }},
      {"database", "weir.db", [&] { return try_database(pipeline.context); }}};
  if (daemon.state.is_remote()) {
    trials.push_back({"redis", "", [&] { return daemon.state.check().map([] { return std::string("it answers"); }); }});
  }
  for (const auto& destination : pipeline.outbox.destinations().all()) {
    trials.push_back({"client", destination.name, [&destination] {
                        return destination.client->test().map([&](const std::string& version) {
                          return destination.root.empty() ? destination.type + ' ' + version
                                                          : destination.root.string() + " can be written";
                        });
                      }});
  }
  for (const Engine engine : engines) {
    trials.push_back(
        {"route", std::string(name_of(engine)), [&pipeline, engine] { return try_route(pipeline, engine); }});
  }
  for (const auto& indexer : pipeline.context.gateway.all()) {
    trials.push_back({"indexer", indexer->settings().name, [indexer] { return try_indexer(*indexer); }});
  }
  return trials;
}

}  // namespace

Result<> check_daemon(Call& call, Daemon& daemon) {
  const auto trials = trials_of(daemon);
  std::vector<std::future<Result<std::string>>> outcomes;
  std::size_t widest = 0;
  for (const Trial& trial : trials) {
    outcomes.push_back(daemon.pipeline.context.tasks.async(trial.run));
    widest = std::max(widest, width_of(trial.name));
  }
  Json report = Json::array();
  std::int64_t failed = 0;
  for (std::size_t at = 0; at < trials.size(); ++at) {
    const Trial& trial = trials[at];
    const auto outcome =
        (Spinner(fmt::format("Trying {} {} ({} of {})", trial.kind, trial.name, at + 1, trials.size())),
         outcomes[at].get());
    const std::string detail = outcome ? *outcome : outcome.error().message;
    failed += outcome ? 0 : 1;
    report.push_back({{"kind", trial.kind}, {"name", trial.name}, {"ok", outcome.has_value()}, {"detail", detail}});
    call.say(fmt::format("{:<6}  {:<8}  {:<{}}  {}", outcome ? "ok" : "FAILED", trial.kind, trial.name, widest, detail),
             outcome ? Style::plain : Style::red);
  }
  TRY(call.done(report, ""));
  if (failed > 0) return fail(Errc::failed, "{} of {} checks failed", failed, trials.size());
  return {};
}

}  // namespace weir::cli
