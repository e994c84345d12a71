#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <map>
#include <thread>

#include "conformance/cases/safety/support.hpp"
#include "conformance/harness/process.hpp"

namespace conform {
namespace {

using Connections = std::vector<std::unique_ptr<mocks::Socket>>;

// Straight to the server, with these bytes sent and no more.
std::unique_ptr<mocks::Socket> connect_and_send(Case& c, const std::string& bytes) {
  c.anonymous();
  auto socket = mocks::Socket::connect(c.server().variable("host"), std::stoi(c.server().variable("port")));
  if (!socket) throw std::runtime_error("expected: the server accepts a connection\nactual:   it does not");
  socket->write(bytes);
  return socket;
}

Connections idle_connections(Case& c, std::size_t count) {
  c.anonymous();  // the server starts with the limit that it would have had
  if (allow_most_open_files() < count + 200) throw Unsupported(fmt::format("{} open files", count + 200));
  Connections connections;
  while (connections.size() < count) connections.push_back(connect_and_send(c, ""));
  return connections;
}

std::string upload_head(const std::string& key, std::size_t length, const std::string& more = "",
                        const char* path = "/api/rss/preview") {
  return fmt::format("POST {} HTTP/1.1\r\nHost: a\r\nX-Api-Key: {}\r\nContent-Length: {}\r\n{}\r\n", path, key, length,
                     more);
}

// For an answer after which the server hangs up.
std::string early_status(Case& c, const std::string& head) {
  const auto socket = connect_and_send(c, head);
  c.until("an answer, although no body was sent", [&] { return !socket->pause(0ms); });
  return socket->read(12).substr(9);
}

bool are_cut_off(const Connections& connections) {
  return std::ranges::none_of(connections, [](const auto& socket) { return socket->pause(0ms); });
}

CASE("safety/limit/a-request-on-both-sides-of-each-limit", "SAFE-LIMIT-1", "own-server native-api limits") {
  Client api = c.api();
  api.transcript = nullptr;  // megabytes of filler would tell a reader nothing
  const auto with_header = [&](std::size_t size) {
    return api.with_header("X-Filler", std::string(size, 'a')).get("/api/rss");
  };
  EXPECT_HAS(with_header(31 << 10).json(), {{"enabled", true}});
  EXPECT_STATUS(with_header(33 << 10), 431);
  const auto preview = [&](const std::string& body) { return api.send({"POST", "/api/rss/preview", {}, body}); };
  EXPECT_STATUS(preview("{}" + std::string((16 << 20) - 2, ' ')), 200);
  EXPECT_IS(early_status(c, upload_head(c.server().variable("api_key"), (16 << 20) + 1)), "413");
  const auto nested = [](int depth) {
    return R"({"a":)" + std::string(depth - 1, '[') + std::string(depth - 1, ']') + "}";
  };
  EXPECT_STATUS(preview(nested(32)), 200);
  EXPECT_STATUS(preview(nested(500'000)), 400);
  EXPECT_STATUS(api.form("/api/v2/rss/items", Fields(10'000, {"a", "b"})), 200);
  EXPECT_STATUS(api.form("/api/v2/rss/items", Fields(10'001, {"a", "b"})), 400);
  EXPECT_STATUS(api.multipart("/api/v2/rss/items", std::vector<Part>(10'001, {"a", "b"})), 400);
}

CASE("safety/limit/large-bodies-need-a-key-and-share-a-budget", "SAFE-LIMIT-2", "own-server native-api limits") {
  const std::string key = c.server().variable("api_key");
  EXPECT_STATUS(c.api().get("/api/rss/feeds/0/articles"), 404);
  EXPECT_IS(early_status(c, upload_head("wrong", 1 << 20)), "401");
  Connections uploads;
  while (uploads.size() < 4) {
    uploads.push_back(connect_and_send(c, upload_head(key, 16 << 20, "Expect: 100-continue\r\n")));
    EXPECT_IS(uploads.back()->read(12), "HTTP/1.1 100");
  }
  EXPECT_IS(early_status(c, upload_head(key, 1 << 20)), "503");
  EXPECT_STATUS(c.api().post("/api/rss/preview", {{"mustContain", "small"}}), 200);
  uploads.clear();
  c.until("there is room again",
          [&] { return c.api().post("/api/rss/preview", {{"other", std::string(1 << 20, 'a')}}).ok(); });
}

CASE("safety/limit/no-route-reads-a-large-body-without-a-key", "SAFE-LIMIT-2",
     "own-server limits profile:subscriptions") {
  EXPECT_IS(c.api().get("/api/v1/subscriptions").json(), Json::list());
  for (const auto& [path, status] : std::map<std::string, Strings>{{"/api/v2/auth/login", {"413"}},
                                                                   {"/api/v2/torrents/add", {"401", "403"}},
                                                                   {"/api/v1/subscriptions", {"401"}},
                                                                   {"/api/v1/subscriptions/import", {"401"}},
                                                                   {"/mcp", {"401"}}}) {
    SCOPED_TRACE(path);
    EXPECT_HAS(status, early_status(c, upload_head("wrong", 1 << 20, "", path.c_str())));
  }
}

CASE("safety/limit/idle-connections-keep-nobody-out", "SAFE-LIMIT-3", "own-server limits") {
  Qbit qb(c);
  const Feed feed = qb.add_feed({episode_title(1)});
  const Connections idle = idle_connections(c, 4500);
  qb.watch(feed);
  qb.expect_delivered(feed, {episode_title(1)});
  EXPECT_FALSE(idle.front()->pause(0ms)) << "the oldest should have made room";
}

CASE("safety/limit/a-long-listing-comes-in-pieces", "SAFE-LIMIT-7", "own-server limits") {
  Qbit qb(c);
  std::string items;
  for (const std::string& title : episode_titles(1, 20)) {
    items += fmt::format("<item><title>{}</title><description>{}</description></item>", title, std::string(9000, 'a'));
  }
  std::vector<Feed> feeds(7);
  for (Feed& feed : feeds) feed = qb.add_document(mocks::rss_document(items));
  const std::string path = "/api/v2/rss/items?withData=true";
  const Response listing = c.api().get(path);
  EXPECT_IS(listing.header("Transfer-Encoding"), "chunked");
  for (const Feed& feed : feeds) EXPECT_IS(listing.json()[feed.path]["articles"].size(), 20);
  const auto body_for = [&](const char* method, const char* version) {
    const auto head = fmt::format("{} {} HTTP/{}\r\nHost: a\r\nConnection: close\r\nX-Api-Key: {}\r\n\r\n", method,
                                  path, version, c.server().variable("api_key"));
    const std::string answer = connect_and_send(c, head)->read(2 * listing.body.size());
    EXPECT_IS(answer.substr(0, 12), "HTTP/1.1 200");
    return answer.substr(answer.find("\r\n\r\n") + 4);
  };
  EXPECT_TRUE(body_for("GET", "1.0") == listing.body);
  EXPECT_IS(body_for("HEAD", "1.1"), "");
}

Feed add_endless_feed(Native& native) {
  auto& host = native.c.mock<mocks::HttpServer>();
  host.serve("/slow.xml", {.trickle = 50ms, .pad_to = 1 << 20});
  return {.id = native.c.api().post("/api/rss/feeds", {{"url", host.url("/slow.xml")}}).json()["id"].integer()};
}

CASE("safety/limit/an-endless-trickle-is-cut-off", "SAFE-LIMIT-5", "own-server native-api limits clock") {
  c.server().set_clock(0s, 20);
  Native native(c);
  const Feed endless = add_endless_feed(native);
  c.until("the fetch is cut off", [&] { return native.state(endless)["last_error"].includes("timed out"); });
}

std::int64_t kilobytes(Case& c, const std::string& name) { return kilobytes_of(c.server().pid(), name); }

// On address space, which is the strictest kind. A sanitizer reserves terabytes of that, and so runs without the cap.
void cap_memory(Case& c) {
  c.anonymous();
  if (kilobytes(c, "VmSize") > (1 << 30)) return c.note("no memory cap under a sanitizer");
  const rlimit cap{512 << 20, 512 << 20};
  if (prlimit(c.server().pid(), RLIMIT_AS, &cap, nullptr) != 0) throw SetupError("cannot cap the server's memory");
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

void expect_bad_documents_to_fail(Native& native) {
  const mocks::Reply bomb{.headers = {{"Content-Encoding", "gzip, gzip"}},
                          .body = mocks::gzip(mocks::gzip(std::string(600 << 20, ' ')))};
  const Feed bombed = native.new_feed();
  native.tracker.serve(bombed.route, bomb);
  EXPECT_HAS(native.state(native.add(bombed))["last_error"], "larger than");
  const std::string nested = repeated("<a>", 500'000) + repeated("</a>", 500'000);
  EXPECT_NE(native.state(native.add_document(nested))["last_error"].str(), "");

  const Feed feed = native.add_document(
      mocks::rss_document("<item><title>Deep</title><description>" + nested + "</description></item>"));
  native.watch(feed, {}, "payloads");
  for (const mocks::Reply& reply : {bomb, mocks::Reply{.body = "<nzb>" + nested + "</nzb>"},
                                    mocks::Reply{.body = "d1:a" + std::string(500'000, 'l')}}) {
    native.tracker.serve(native.publish(feed, "Vexmoor.Hostile").path, reply);
  }
  native.expect_delivered(feed, {});
}

// With long-runs it also times /healthz, and waits out the real time limits: Asio can stall under a faster clock.
CASE("safety/limit/everything-at-once-under-a-memory-cap", "SAFE-LIMIT-4 SAFE-LIMIT-5",
     "own-server native-api limits") {
  cap_memory(c);
  Native native(c);
  Connections idle = idle_connections(c, 2000);
  idle.push_back(connect_and_send(c, "GET /healthz HTTP/1.1\r\nHost:"));
  idle.push_back(connect_and_send(c, upload_head(c.server().variable("api_key"), 100) + "{"));
  const Feed endless = add_endless_feed(native);
  std::chrono::steady_clock::duration slowest{};
  int unhealthy = 0;
  std::jthread prober(
      [&, port = std::stoi(c.server().variable("port")), host = c.server().variable("host")](std::stop_token stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(10ms)) {
          const auto start = std::chrono::steady_clock::now();
          const auto socket = mocks::Socket::connect(host, port);
          if (!socket || !socket->write("GET /healthz HTTP/1.0\r\n\r\n") || socket->read(12) != "HTTP/1.1 200") {
            ++unhealthy;
          }
          slowest = std::max(slowest, std::chrono::steady_clock::now() - start);
        }
      });
  expect_bad_documents_to_fail(native);
  const Feed feed = native.add_feed();
  native.watch(feed, {{"useRegex", true}, {"mustContain", R"(^(?=\w)(\w+\s?)+$)"}});
  for (int number = 0; number < 100; ++number) {
    native.publish(feed, fmt::format("{}{}!", std::string(200, 'a'), number));
  }
  native.publish(feed, "Vexmoor");
  native.expect_delivered(feed, {"Vexmoor"});
  if (c.has("long-runs")) {
    EXPECT_TRUE(wait_for([&] { return are_cut_off(idle); }, 70s));
    EXPECT_HAS(native.state(endless)["last_error"], "timed out");
  }
  prober.request_stop();
  prober.join();
  c.note(fmt::format("/healthz took at most {:.1f} ms; peak memory {} MiB, address space {} MiB", slowest / 1.0ms,
                     kilobytes(c, "VmHWM") >> 10, kilobytes(c, "VmPeak") >> 10));
  EXPECT_IS(unhealthy, 0);
  EXPECT_TRUE(!c.has("long-runs") || slowest < 100ms);
}

CASE("safety/limit/many-of-the-largest-feeds-at-once", "SAFE-LIMIT-6", "own-server native-api limits long-runs") {
  constexpr int feeds = 14;
  std::string items;
  for (int number = 0; number < 100'000; ++number) items += fmt::format("<item><title>{}</title></item>", number);
  mocks::Reply reply = mocks::feed_reply(mocks::rss_document(items));
  reply.gate.emplace();
  for (int feed = 0; feed < feeds; ++feed) {
    auto& host = c.mock<mocks::HttpServer>();
    host.serve("/feed.xml", reply);
    c.api().post("/api/rss/feeds", {{"url", host.url("/feed.xml")}}).required();
  }
  reply.gate->open();
  const auto stored = [&] { return c.api().get("/api/rss/feeds").json().pluck("articles"); };
  for (int done = 1; done <= feeds; ++done) {
    c.until(fmt::format("{} feeds are stored", done),
            [&] { return std::ranges::count(stored().items(), Json(200)) >= done; });
  }
  c.note(fmt::format("peak memory {} MiB", kilobytes(c, "VmHWM") >> 10));
  EXPECT_LT(kilobytes(c, "VmHWM") >> 10, 512);
}

}  // namespace
}  // namespace conform
