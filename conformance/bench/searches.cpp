#include <fmt/core.h>
#include <sched.h>

#include <random>

#include "conformance/bench/workloads.hpp"
#include "conformance/cases/newznab/hydra.hpp"
#include "conformance/harness/process.hpp"
#include "conformance/harness/transcript.hpp"

namespace conform {
namespace {

constexpr const char* nginx_settings = R"(daemon off; master_process off; user root; pid {0}/nginx{1}.pid; events {{}}
http {{
  access_log off; sendfile on; tcp_nodelay on; open_file_cache max=100; keepalive_requests 100000000;
  client_body_temp_path {0}; proxy_temp_path {0}; fastcgi_temp_path {0}; uwsgi_temp_path {0}; scgi_temp_path {0};
  server {{
    listen 127.0.0.1:{1}; root {0}; default_type application/xml;
    location ~ ^/(\d)/api {{ try_files /$1-$arg_t =404; }}
    location = /api {{ try_files /answer =404; }}
  }}
}})";

constexpr const char* wrk_summary = R"(done = function(summary, latency)
  local errors = summary.errors
  io.write(string.format("\nfigures %f %f %f %f\n", summary.requests * 1e6 / summary.duration, latency:percentile(99) / 1e3,
    summary.bytes / math.max(summary.requests, 1), errors.connect + errors.read + errors.write + errors.status))
end
)";

constexpr const char* wrk_new_words = R"(local count = 0
request = function() count = count + 1; return wrk.format(nil, wrk.path .. count) end
)";

// What this thread starts from now on runs on one core: the first for what is measured, the last for the rest.
void use_core(bool measured) {
  static const std::vector<int> cores = [] {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<int> all;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &allowed)) all.push_back(core);
    }
    return all;
  }();
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(measured ? cores.front() : cores.back(), &one);
  sched_setaffinity(0, sizeof one, &one);
}

// Serves the files of the case's folder: /N/api?t=FUNCTION from N-FUNCTION, and /api from answer.
class Nginx {
 public:
  explicit Nginx(Case& c) : port_(free_port("127.0.0.1")) {
    const std::string settings = fmt::format("{}/nginx{}.conf", c.scratch(), port_);
    mocks::write_file(settings, fmt::format(fmt::runtime(nginx_settings), c.scratch(), port_));
    process_.emplace(Launch{{"nginx", "-e", "stderr", "-c", settings}, {}, c.scratch(), settings + ".log"});
    c.until("nginx starts", [&] { return process_->status() || mocks::Socket::connect("127.0.0.1", port_); });
    if (process_->status()) throw SetupError(mocks::read_file(settings + ".log"));
  }
  std::string url() const { return fmt::format("http://127.0.0.1:{}", port_); }

 private:
  int port_;
  std::optional<Process> process_;
};

// The mock indexer only writes the answers; nginx serves them, so that the indexers cost next to nothing.
void add_static_indexer(Case& c, Hydra& hydra, const Nginx& nginx, int number) {
  mocks::Indexer& indexer =
      hydra.add(fmt::format("i{}", number), {{"host", nginx.url()}, {"apiPath", fmt::format("/{}/api", number)}});
  std::mt19937 random(c.seed() * 5 + number);
  for (int age = 0; age < 100; ++age) {
    const auto any = [&](unsigned limit) { return std::to_string(1 + random() % limit); };
    const Fields attributes{{"files", any(90)},
                            {"poster", "poster@example.org"},
                            {"group", "alt.binaries.test"},
                            {"grabs", any(900)},
                            {"tvdbid", any(400000)},
                            {"season", any(9)},
                            {"episode", any(24)},
                            {"usenetdate", mocks::rfc2822(listing_time)}};
    indexer.add({fmt::format("Show.{:08x}.S01E{:02}.1080p.WEB-DL.DDP5.1.H.264-GRP{}", random(), age, number),
                 listing_time - 300 * age - 60 * number, std::stoll(any(4000)) << 20, 5040, attributes});
  }
  for (const char* function : {"caps", "tvsearch"}) {
    const Response answer = Client().get(indexer.url("/api"), {{"t", function}, {"apikey", indexer.key()}}).required();
    mocks::write_file(fmt::format("{}/{}-{}", c.scratch(), number, function), answer.body);
  }
}

struct Throughput {
  double per_second;
  double p99_ms;
};

// Throws unless every answer was a success, and they were full pages of about `size` bytes.
Throughput run_wrk(Case& c, Strings command, const std::string& script, std::size_t size) {
  const std::string output = c.scratch() + "/wrk.out";
  mocks::write_file(output, "");
  mocks::write_file(c.scratch() + "/wrk.lua", script + wrk_summary);
  command.insert(command.begin(), {"wrk", "-t1", "--timeout", "30s", "-s", "wrk.lua"});
  Process(Launch{command, {}, c.scratch(), output}).wait(std::chrono::hours(1));
  const Strings figures = mocks::regex_find(mocks::read_file(output), R"(figures (\S+) (\S+) (\S+) (\S+))");
  if (figures.empty()) throw SetupError(mocks::read_file(output));
  if (std::stod(figures[4]) > 0 || std::stod(figures[3]) < 0.95 * static_cast<double>(size)) {
    throw std::runtime_error(
        fmt::format("not every answer was a page of {} bytes:\n{}", size, mocks::read_file(output)));
  }
  return {std::stod(figures[1]), std::stod(figures[2])};
}

}  // namespace

void bench_searches(Case& c, int seconds, int connections, Figures& figures) {
  use_core(false);
  const Nginx indexers(c);
  Hydra hydra(c);
  for (int number = 1; number <= 5; ++number) add_static_indexer(c, hydra, indexers, number);
  use_core(true);
  const Client client = hydra.client();
  const Nginx ceiling(c);
  use_core(false);

  const std::string search =
      "/api?t=tvsearch&cat=5030,5040&extended=1&offset=0&limit=100&apikey=" + hydra.key() + "&q=show";
  const Answer page(client.get(search));
  if (page.items().size() != 100) throw std::runtime_error("not a page of 100 items: " + excerpt(page.body));
  mocks::write_file(c.scratch() + "/answer", page.body);
  const auto load = [&](const std::string& origin, const std::string& script) {
    const Strings command{fmt::format("-c{}", connections), fmt::format("-d{}s", seconds), origin + search};
    return run_wrk(c, command, script, page.body.size());
  };
  const double most = load(ceiling.url(), "").per_second;
  figures.add("nginx, same bytes (requests/s)", most);
  for (const auto& [kind, script] : Fields{{"cached", ""}, {"uncached", wrk_new_words}}) {
    const Throughput reached = load(client.base_url, script);
    figures.add(kind + " (requests/s)", reached.per_second);
    figures.add("  " + kind + ", share of nginx (%)", 100 * reached.per_second / most);
    figures.add("  " + kind + ", p99 (ms)", reached.p99_ms);
  }
  figures.add("memory afterwards (MiB)", resident_mib_of(c.server().pid()));
}

}  // namespace conform
