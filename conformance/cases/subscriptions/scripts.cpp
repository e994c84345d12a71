#include <filesystem>

#include "conformance/harness/process.hpp"
#include "mocks/proxy.hpp"

#include "conformance/cases/subscriptions/subscriber.hpp"

namespace conform::subscriptions {
namespace {

std::string left_by_script(Case& c, const std::string& name) {
  return mocks::read_file(c.scratch() + "/scripts/" + name);
}

// A process that has ended has no working folder, even before it is reaped.
void await_end(Case& c, const std::string& id) {
  std::error_code gone;
  c.until("process " + id + " ends", [&] { return !std::filesystem::exists("/proc/" + id + "/cwd", gone); });
}

bool is_installed(const std::string& program) {
  return std::ranges::any_of(mocks::split(std::getenv("PATH"), ':'),
                             [&](const auto& folder) { return std::filesystem::exists(folder + "/" + program); });
}

CASE("subscriptions/scripts/lines-that-are-one-link", "SUB-SCRIPT-1 SUB-SCRIPT-2") {
  auto& host = c.mock<Podcast>();
  const std::string at = "://" + host.url("/media/").substr(7);
  Strings links{mocks::make_torrent("Show").magnet};
  for (const std::string scheme : {"http", "https", "ftp", "sftp", "dav", "webdavs"}) {
    links.push_back(scheme + at + scheme + ".mp3");
  }
  const std::string noise =
      "Today's list:\n\nsee http" + at + "a\nhttp" + at + "b http" + at + "c\nfile:///d\nexample.org\n";
  const Subscription subscription(c, script(c, "list.sh", "cat list.txt"));
  script(c, "list.txt", noise + mocks::join(links, "\r\n  "));
  subscription.poll();
  EXPECT_IS(subscription.page("pending")["items"].pluck("url").sorted(), Json(links).sorted());
  script(c, "list.txt", mocks::join(links, "\n") + "\nhttp" + at + "new.mp3\n");
  EXPECT_HAS(subscription.poll(), {{"accepted", 1}, {"skipped", 0}});
}

CASE("subscriptions/scripts/the-first-run-is-taken", "SUB-SCRIPT-2") {
  auto& host = c.mock<Podcast>();
  const Json list =
      script(c, "list.sh", "echo " + host.url("/media/Web.mp3") + "; echo dav" + host.url("/media/Dav.mp3").substr(4));
  const Subscription subscription(c, list, {{"mode", "auto_queue"}, {"category_id", make_category(c, "own")}});
  subscription.poll();
  subscription.poll();
  expect_downloads(c, {"Dav", "Web"}, c.folder("own"));
}

CASE("subscriptions/scripts/names-and-interpreters", "SUB-SCRIPT-3") {
  for (const char* name : {"a b.sh", "sub/a.sh", "../outside.sh"}) script(c, name, "true");
  expect_answers(c, script(c, "A-z_0.9.sh", "true"),
                 R"([[{}, 201], [{"url": "script:a b.sh"}, 422], [{"url": "script:sub/a.sh"}, 422],
    [{"url": "script:../outside.sh"}, 422], [{"url": "script:missing.sh"}, 422]])"_json);
  const std::string link = c.mock<Podcast>().url("/media/A.mp3");
  Fields programs{{"shell.sh", "echo " + link}, {"own", "#!/bin/sh\necho " + link}};
  if (is_installed("python3")) programs.emplace_back("snake.py", "print('" + link + "')");
  for (const auto& [name, text] : programs) {
    EXPECT_HAS(Subscription(c, script(c, name, text)).poll(), {{"found", 1}, {"error", nullptr}}) << name;
  }
  EXPECT_IS(Subscription(c, script(c, "not-executable", "echo " + link)).poll()["error"].type(), "string");
}

CASE("subscriptions/scripts/arguments-folder-and-environment", "SUB-SCRIPT-4 SUB-SCRIPT-5") {
  const Json probe =
      script(c, "probe.sh",
             R"(printf '%s\n' "$RD_KIND" "$RD_SCRIPT_DIR" "$RD_SUBSCRIPTION_ID" "$RD_SUBSCRIPTION_NAME" "$@" >seen)");
  const Strings arguments{"--list", "Morning releases", "$HOME", ">", ";", "&", "*", "`id`"};
  const Subscription subscription(c, probe, {{"name", "A $name"}, {"script_arguments", arguments}});
  subscription.poll();
  EXPECT_IS(left_by_script(c, "seen"), mocks::join({"subscription", c.scratch() + "/scripts", subscription.id,
                                                    "A $name", mocks::join(arguments, "\n"), ""},
                                                   "\n"));
  const auto with = [](const Strings& list, int status) { return Json{{{"script_arguments", list}}, status}; };
  expect_answers(c, probe,
                 {with(numbered("", 32), 201), with(numbered("", 33), 422), with({std::string(1024, 'x')}, 201),
                  with({std::string(1025, 'x')}, 422), with({"a\nb"}, 422)});
}

CASE("subscriptions/scripts/output-and-status", "SUB-SCRIPT-6") {
  const std::string link = c.mock<Podcast>().url("/media/A.mp3");
  const Subscription subscription(
      c, script(c, "run.sh", "echo " + link + "; seq 20000 >&2; echo the disk is on fire >&2; exit 37"));
  const Json error = subscription.poll()["error"];
  EXPECT_HAS(error, "37");
  EXPECT_HAS(error, "the disk is on fire");
  script(c, "run.sh", "cat list.txt");
  script(c, "list.txt", link + std::string(65537 - link.size(), '\n'));
  EXPECT_IS(subscription.poll()["error"].type(), "string");
  EXPECT_IS(subscription.titles("all"), Json::list());
  script(c, "list.txt", link + std::string(65536 - link.size(), '\n'));
  EXPECT_HAS(subscription.poll(), {{"accepted", 1}, {"error", nullptr}});
}

CASE("subscriptions/scripts/time-limit", "SUB-SCRIPT-7") {
  c.configure({{"subscriptions.script_timeout_seconds", 1}});
  EXPECT_IS(Subscription(c, script(c, "slow.sh", "sleep 100")).poll()["error"].type(), "string");
}

CASE("subscriptions/scripts/cron-in-local-time", "SUB-SCRIPT-8", "clock") {
  // The server's day starts at 02:00 UTC, so that the case is clear of both times.
  const std::int64_t midnight = (mocks::unix_now() / 86400 + 1) * 86400;
  const std::chrono::seconds ahead(midnight + 7200 - mocks::unix_now());
  c.server().set_clock(ahead);
  c.server().set_env("TZ", "Asia/Kolkata");
  const Json timed{{"enabled", true}, {"interval_seconds", 600}, {"schedule", "0 9 * * *"}};
  Subscription subscription(c, script(c, "run.sh", "exit 1"), timed);
  const auto next_run = [&] { return unix_time(subscription.get()["next_run_at"]) - midnight; };
  EXPECT_IS(next_run(), 3 * 3600 + 1800);
  subscription.change({{"schedule", "0 12 * * *"}}).json();
  EXPECT_IS(next_run(), 6 * 3600 + 1800);
  Subscription(c, script(c, "marker.sh", "true")).poll();
  EXPECT_IS(subscription.runs(), Json::list());
  subscription.poll();
  EXPECT_NEAR(subscription.seconds_to_next_run(), 600, 65);
  script(c, "run.sh", "true");
  subscription.poll();
  EXPECT_IS(next_run(), 6 * 3600 + 1800);
  restart_later(c, ahead + 5h);
  subscription.await_run(3);
  EXPECT_IS(next_run(), 30 * 3600 + 1800);
}

CASE("subscriptions/scripts/refusals", "SUB-SCRIPT-9") {
  expect_answers(c, script(c, "run.sh", "true"),
                 R"([[{"url": "run.sh", "schedule": "@daily"}, 201], [{"schedule": "*/15 6-8 * jan,jul 7"}, 201],
    [{"schedule": "0 6 * *"}, 422, "subscription.schedule_invalid"], [{"schedule": "0 0 30 2 *"}, 422, "subscription.schedule_invalid"],
    [{"url": "script:.hidden"}, 422, "subscription.script_name_invalid"], [{"url": "gone.sh"}, 422, "subscription.script_not_found"],
    [{"script_arguments": ["a\rb"]}, 422, "subscription.script_argument_invalid"]])"_json);
}

CASE("subscriptions/scripts/only-the-admin", "SUB-SCRIPT-10", "scoped-keys") {
  const Json wanted = script(c, "run.sh", "true");
  const Subscription own(c, wanted), feed(c, source(c.mock<Podcast>()));
  for (const bool is_admin : {false, true}) {
    const Client client = with_scopes(c, {"api:config", "api:queue", is_admin ? "api:admin" : "api:secrets"});
    for (const Response& answer :
         {client.post(subscriptions_api, document(c, wanted)), client.put(own.path(), document(c, wanted)),
          client.put(feed.path(), document(c, wanted)), client.post(own.path("/enable")),
          client.post(own.path("/disable")), client.post(own.path("/poll"))}) {
      EXPECT_IS(answer.ok() ? 200 : answer.status, is_admin ? 200 : 403) << answer.request;
    }
  }
}

CASE("subscriptions/scripts/mcp-only-reads", "SUB-SCRIPT-11") {
  const Json definition = document(c, script(c, "run.sh", "true"));
  const Subscription own(c, definition);
  EXPECT_IS(tool(c.api(), "list_subscriptions").find("id", own.id)["kind"], "script");
  for (const char* name :
       {"create_subscription", "update_subscription", "set_subscription_enabled", "poll_subscription"}) {
    EXPECT_IS(tool(c.api(), name, {{"id", own.id}, {"definition", definition}, {"enabled", true}})["code"],
              "subscription.script_via_mcp")
        << name;
  }
}

CASE("subscriptions/scripts/never-travel", "SUB-SCRIPT-12") {
  const Json wanted = script(c, "run.sh", "true").merged({{"mode", "review"}, {"interval_seconds", 3600}});
  const Subscription own(c, wanted);
  const Json bundle = c.api().get(subscriptions_api + "/export").json();
  EXPECT_IS(bundle["subscriptions"], Json::list());
  EXPECT_HAS(c.api()
                 .post(subscriptions_api + "/import", bundle.with("subscriptions", std::vector{document(c, wanted)}))
                 .json(),
             {{"created", 0}, {"skipped", 1}});
}

CASE("subscriptions/scripts/changes-are-audited", "SUB-SCRIPT-13", "audit") {
  Subscription own(c, script(c, "run.sh", "true"), {{"script_arguments", Strings{"--first"}}});
  own.change({{"script_arguments", Strings{"--second"}}}).json();
  const std::string log = c.api().get("/api/v1/audit").body;
  for (const char* part : {"Script subscription created or changed", "--first", "--second"}) EXPECT_HAS(log, part);
}

CASE("safety/subscriptions/a-script-leaves-no-process", "SAFE-SUB-PROCESS") {
  c.configure({{"subscriptions.script_timeout_seconds", 3}});
  // A child in its group, an orphan in a session of its own, and a child that has neither the group nor the
  // environment.
  const std::string forks = R"(f=$0.pids; sleep 100 & echo $! >$f; (setsid sleep 100 & echo $! >>$f)
    env -i setsid sleep 100 & echo $! >>$f; echo $$ >>$f; )";
  struct Row {
    std::string name, ending, error;
  };
  for (const Row& row : {Row{"hangs.sh", "trap '' TERM; wait", "timed out"},
                         {"floods.sh", "yes", "64 KiB"},
                         {"fails.sh", "exit 3", "status 3"},
                         {"dies.sh", "kill -KILL $$", "signal 9"},
                         {"ends.sh", "true", "null"}}) {
    EXPECT_HAS(Subscription(c, script(c, row.name, forks + row.ending)).poll()["error"].text(), row.error);
    const Strings ids = mocks::split(left_by_script(c, row.name + ".pids"), '\n');
    EXPECT_IS(ids.size(), 4);
    for (const std::string& id : ids) await_end(c, id);
  }
}

CASE("safety/subscriptions/a-script-ends-with-the-server", "SAFE-SUB-PROCESS") {
  const Json hanging = script(c, "hangs.sh", "echo $$ >new; mv new pid; sleep 100");
  Subscription(c, hanging).start_poll();
  c.until("the script runs", [&] { return std::filesystem::exists(c.scratch() + "/scripts/pid"); });
  c.server().kill();
  await_end(c, mocks::trim(left_by_script(c, "pid")));
}

CASE("safety/subscriptions/a-script-inherits-nothing", "SAFE-SUB-INHERIT") {
  c.server().set_env("SOME_SECRET", "of-the-daemon");
  const Json probe =
      script(c, "probe.sh", "env >seen; ls -l /proc/self/fd/ >>seen; cat >>seen; grep SigBlk /proc/self/status >>seen");
  EXPECT_IS(Subscription(c, probe).poll()["error"], nullptr);
  const std::string seen = left_by_script(c, "seen");
  EXPECT_HAS(seen, "SigBlk:\t0000000000000000");
  for (const std::string& part :
       Strings{"of-the-daemon", c.server().variable("api_key"), "socket:", "-> " + c.server().dir()}) {
    EXPECT_LACKS(seen, part);
  }
}

CASE("subscriptions/media/new-videos-are-downloaded", "SUB-MEDIA-1") {
  if (!is_installed("yt-dlp")) throw Unsupported("yt-dlp");
  auto& site = c.mock<mocks::ReleaseSite>();
  site.upload_videos({"Trailer", "Outtakes"});
  const Subscription subscription(c, source("media", site.url("/channel")), {{"mode", "auto_queue"}});
  EXPECT_HAS(subscription.poll(), {{"skipped", 2}, {"error", nullptr}});
  site.upload_videos({"Premiere", "Trailer", "Outtakes"});
  EXPECT_IS(subscription.poll()["accepted"], 1);
  expect_downloads(c, {"Premiere"});
}

CASE("safety/subscriptions/yt-dlp-keeps-to-the-route", "SAFE-SUB-ROUTE") {
  if (!is_installed("yt-dlp")) throw Unsupported("yt-dlp");
  auto& site = c.mock<mocks::ReleaseSite>();
  auto& proxy = c.mock<mocks::Proxy>("user:pass");
  proxy.know("videos.test", site.host());
  site.upload_videos({"Trailer"});
  const std::string url = mocks::replace_all(site.url("/channel"), site.host(), "videos.test");
  c.configure({{"hoard.proxy", proxy.url("socks5h")}});
  const Subscription subscription(c, source("media", url),
                                  reviewing({{"category_id", make_category(c, "far", "hoard")}}));
  EXPECT_HAS(subscription.poll(), {{"accepted", 1}, {"error", nullptr}});
  subscription.decide_all({{"state", "queued"}});
  expect_downloads(c, {"Trailer"}, c.folder("far"));
  for (const auto& request : site.requests()) EXPECT_IS(request.peer, proxy.host());
}

CASE("safety/subscriptions/what-cannot-work-is-refused", "SAFE-SUB-REFUSE", "own-server") {
  c.server().set_env("PATH", c.scratch());  // where there is no yt-dlp
  const Json feed = source(c.mock<Podcast>());
  for (const auto& [fields, named] :
       Fields{{R"({"kind": "media"})", "yt-dlp"},
              {R"({"kind": "gallery"})", "gallery"},
              {R"({"filters": {"title_contain": ["x"]}})", "title_contain"},
              {R"({"filters": {"published_after": "9999-12-31T23:59:59-10:00"}})", "published_after"},
              {R"({"filters": {"title_excludes": ["/(unclosed/"]}})", "(unclosed"}}) {
    const Response answer = c.api().post(subscriptions_api, document(c, feed, Json::parse(fields)));
    EXPECT_STATUS(answer, 422);
    EXPECT_HAS(answer.any_json()["error"], named);
  }
}

}  // namespace
}  // namespace conform::subscriptions
