#include "mocks/tracker.hpp"

#include <fmt/core.h>

#include "mocks/command_line.hpp"
#include "mocks/files.hpp"
#include "mocks/workload.hpp"

namespace mocks {
namespace {

Reply json_reply(const Json& value) { return typed("application/json", value.dump() + "\n"); }

// A parameter of the query or of a form body.
std::string control_value(const Request& request, const std::string& name, const std::string& fallback = "") {
  for (const std::string& value : {request.param(name), field(decode_form(request.body), name), fallback}) {
    if (!value.empty()) return value;
  }
  throw std::runtime_error("missing parameter: " + name);
}

// "PATH:FAULT", where FAULT may end in ",times=N".
void script_fault(Tracker& tracker, const std::string& script) {
  const Strings parts = regex_find(script, R"(^([/*][^:]*):(.*?)(?:,times=(\d{1,9}))?$)");
  if (parts.empty()) throw std::runtime_error("not PATH:FAULT, such as /download/*:status=503,times=1: " + script);
  tracker.spoil(parts[1], parts[2], parts[3].empty() ? HttpServer::always : std::stoi(parts[3]));
}

Json recorded_requests(const Tracker& tracker, const std::string& path) {
  std::vector<Json> all;
  for (const Request& request : tracker.requests(path)) {
    if (request.path.starts_with("/_mock/")) continue;
    Json headers = Json::object();
    for (const auto& [name, value] : request.headers) headers = headers.with(lower(name), value);
    all.push_back({{"method", request.method},
                   {"target", request.target},
                   {"peer", request.peer},
                   {"headers", headers},
                   {"status", request.status}});
  }
  return all;
}

void serve_controls(Tracker& tracker) {
  tracker.on("/_mock/requests", [&](const Request& request) {
    return json_reply(recorded_requests(tracker, control_value(request, "path", "*")));
  });
  tracker.on("/_mock/count",
             [&](const Request& request) { return json_reply(tracker.count(control_value(request, "path"))); });
  tracker.on("/_mock/publish", [&](const Request& request) {
    const Release made = tracker.publish(control_value(request, "feed", "/feed.xml"), control_value(request, "title"));
    return json_reply(
        {{"guid", made.guid}, {"url", made.url}, {"path", made.path}, {"info_hash", made.torrent.info_hash}});
  });
  tracker.on("/_mock/serve", [&](const Request& request) {
    const std::string type = control_value(request, "type", "application/rss+xml");
    tracker.serve(control_value(request, "path"), typed(type, control_value(request, "body")));
    return Reply{.status = 204};
  });
  tracker.on("/_mock/fault", [&](const Request& request) {
    script_fault(tracker, control_value(request, "path") + ":" + control_value(request, "fault"));
    return Reply{.status = 204};
  });
  tracker.on("/_mock/heal", [&](const Request& request) {
    tracker.heal(control_value(request, "path", "*"));
    return Reply{.status = 204};
  });
}

void serve_workload(Tracker& tracker, const Arguments& arguments) {
  const Workload load{arguments.number("--feeds", 1), arguments.number("--articles", 1), arguments.number("--rules", 1),
                      static_cast<unsigned>(arguments.number("--seed"))};
  load.serve_from(tracker);
  const int port = tracker.port();
  tracker.serve("/_mock/load/feeds", json_reply(load.feed_urls(port)));
  tracker.on("/_mock/load/rules", [=](const Request& request) {
    return json_reply(load.rule_documents(port, std::stoi(control_value(request, "feeds", "5"))));
  });
}

void serve_folder(Tracker& tracker, const std::string& folder) {
  const Strings files = files_below(folder);
  if (files.empty()) throw std::runtime_error("no files in " + folder);
  for (const std::string& file : files) {
    tracker.serve("/files/" + join(split(file.substr(folder.size()), '/'), "/"), feed_reply(read_file(file)));
  }
}

int run_tracker(const Arguments& arguments) {
  Address address = Address::parse(arguments.text("--listen"));
  address.advertised = arguments.text("--advertise");
  if (arguments.has("--feeds") && address.host == "127.0.0.1") address.host = "loopback";
  Tracker tracker(address);
  const Strings demo{"Vexmoor.S01E01.720p.WEB.x264-GRUB", "Vexmoor.S01E01.1080p.WEB.x264-GRUB",
                     "Quillhaven.S02E03.1080p.WEB.x265-LUMO", "Vexmoor.S01E02.1080p.WEB.x264-GRUB",
                     "Tidewrack.2026.2160p.BluRay.x265-LUMO"};
  for (const std::string& title : arguments.has("--title") ? arguments.all("--title") : demo) {
    tracker.publish("/feed.xml", title);
  }
  if (arguments.has("--feeds")) serve_workload(tracker, arguments);
  if (arguments.has("--dir")) serve_folder(tracker, arguments.text("--dir"));
  for (const std::string& script : arguments.all("--fault")) script_fault(tracker, script);
  if (!arguments.has("--quiet")) {
    tracker.observe([](const Request& request, const Reply& reply) {
      fmt::print(stderr, "{} {} {} {}\n", request.peer, request.method, request.target, reply.status);
    });
  }
  serve_controls(tracker);
  serve_until_stopped(tracker.url("/feed.xml"));
}

const Subcommand tracker_command({
    .name = "tracker",
    .help = "Serve a feed of made-up releases at /feed.xml, with a valid .torrent for each",
    .options = {{"--listen", "HOST:PORT", "Where to listen; port 0 takes a free one", "127.0.0.1:8190"},
                {"--advertise", "HOST", "The host to put in links, if not the one listened on"},
                {"--title", "TITLE...", "List this release, in place of the five built in"},
                {"--fault", "PATH:FAULT...",
                 "status=N, delay=MS, trickle=MS, cut=BYTES, reset, redirect=URL, oversize=BYTES, hang, gzip or "
                 "retry-after=SECONDS; add ,times=N to limit it"},
                {"--dir", "DIR", "Also serve the files of this folder below /files/"},
                {"--feeds", "N", "Also serve a load of N feeds, each on a loopback address of its own"},
                {"--articles", "N", "Articles in each feed of the load", "200"},
                {"--rules", "N", "Rules that go with the load", "500"},
                {"--seed", "N", "Seed of the load", "1"},
                {"--quiet", "", "Do not log requests"}},
    .examples = "  weir-mocks tracker\n"
                "  weir-mocks tracker --fault '/download/*:status=503,times=1'\n"
                "  curl http://127.0.0.1:8190/_mock/publish -d title=Vexmoor.S01E03.1080p\n"
                "  curl http://127.0.0.1:8190/_mock/requests",
    .run = run_tracker,
});

}  // namespace
}  // namespace mocks
