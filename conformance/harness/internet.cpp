#include "conformance/harness/internet.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <fstream>
#include <future>

#include "conformance/harness/process.hpp"

namespace conform {
namespace {

// A namespace belongs to a thread, so the caller's own stays as it is.
void on_another_thread(const std::function<void()>& work) { std::async(std::launch::async, work).get(); }

// Without IPv6's own chatter, every packet is the server's. Replies that come back through the tunnel must be let in.
void quieten_network() {
  std::ofstream("/proc/sys/net/ipv6/conf/default/disable_ipv6") << 1;
  std::ofstream("/proc/sys/net/ipv4/conf/default/rp_filter") << 0;
  std::ofstream("/proc/sys/net/ipv4/conf/all/rp_filter") << 0;
}

std::string gateway_of(const std::string& address) { return address.substr(0, address.rfind('.')) + ".1"; }

// Gives the home side's commands for one cable, and then the outside's.
std::pair<std::string, std::string> cable(const std::string& name, const std::string& address, int metric,
                                          int outside) {
  const std::string gateway = gateway_of(address);
  const std::string up = "link set dev {0} addrgenmode none\naddress add {1}/24 dev {0}\nlink set dev {0} up\n";
  return {
      fmt::format("link add name {0} type veth peer name to-{0} netns /proc/{1}/fd/{2}\n", name, getpid(), outside) +
          fmt::format(fmt::runtime(up), name, address) +
          fmt::format("route add default via {} metric {}\n", gateway, metric),
      fmt::format(fmt::runtime(up), "to-" + name, gateway)};
}

}  // namespace

Internet::Internet(Case& c) : folder_(c.scratch()) {
  // All that follows would otherwise change the machine's real network.
  if (mocks::regex_find(mocks::read_file("/proc/thread-self/net/route"), R"(^Iface[^\n]*\n$)").empty()) {
    throw SetupError("the case must declare that it needs private-network");
  }
  use_own_name_server();
  quieten_network();
  on_another_thread([&] {
    if (unshare(CLONE_NEWNET) != 0) throw Unsupported("a second network namespace");
    outside_ = std::make_unique<mocks::Socket>(open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC));
    quieten_network();
    ip("link set lo up\naddress add 198.51.100.1/24 dev lo\n");
    names_ = std::make_unique<mocks::NameServer>(name_server_address);
  });
  const auto wiring = cable("eth0", home_address, 1, outside_->descriptor());
  ip(wiring.first);
  outside([&] { ip(wiring.second); });
  // The kernel itself answers a late packet of an old connection, from the tunnel's address. That is not the server's
  // doing.
  ip(fmt::format("rule add priority 10 from {0} table 100\nrule add priority 11 from {0} unreachable\n",
                 tunnel_address));
  add_tunnel();
}

void Internet::add_tunnel() const {
  const auto wiring = cable(tunnel, tunnel_address, 2, outside_->descriptor());
  ip(wiring.first + fmt::format("route add default via {} table 100\n", gateway_of(tunnel_address)));
  outside([&] { ip(wiring.second); });
}

// In a mount namespace that only this thread and its children see.
void Internet::use_own_name_server() const {
  if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0) {
    throw Unsupported("a mount namespace");
  }
  for (const auto& [name, text] : Fields{{"resolv.conf", fmt::format("nameserver {}\n", name_server_address)},
                                         {"nsswitch.conf", "hosts: files dns\n"}}) {
    mocks::write_file(folder_ + "/" + name, text);
    if (mount((folder_ + "/" + name).c_str(), ("/etc/" + name).c_str(), nullptr, MS_BIND, nullptr) != 0) {
      throw Unsupported("a private /etc/" + name);
    }
  }
  mount("none", "/var/run/nscd", "tmpfs", 0, nullptr);  // where that cache runs, it would ask the real name servers
}

void Internet::outside(const std::function<void()>& work) const {
  on_another_thread([&] {
    if (setns(outside_->descriptor(), CLONE_NEWNET) != 0) throw SetupError("cannot enter the outside network");
    work();
  });
}

mocks::Address Internet::host(const std::string& name) {
  mocks::Address address{fmt::format("198.51.100.{}", 100 + hosts_++), 0, name};
  names_->know(name, address.host);
  return address;
}

mocks::Tracker& Internet::tracker(const std::string& name) {
  outside([&] { trackers_.push_back(std::make_unique<mocks::Tracker>(host(name), name)); });
  return *trackers_.back();
}

void Internet::ip(const std::string& commands) const {
  const std::string script = folder_ + "/ip.batch", output = folder_ + "/ip.log";
  mocks::write_file(script, commands);
  mocks::write_file(output, "");
  Process process(
      {{"sh", "-c", "exec ip -batch ip.batch"}, {{"PATH", "/usr/sbin:/sbin:/usr/bin:/bin"}}, folder_, output});
  const auto status = process.wait(std::chrono::minutes(1));
  if (status == 127) throw Unsupported("ip, from iproute2");
  if (status == 0) return;
  const std::string complaint = mocks::trim(mocks::read_file(output));
  if (mocks::contains(complaint, "Unknown device type")) throw Unsupported("veth devices");
  throw SetupError("ip: " + complaint);
}

std::int64_t Internet::packets_sent_directly() const {
  return std::stoll(
      mocks::regex_find(mocks::read_file("/proc/thread-self/net/dev"), R"(eth0:(?:\s*\d+\b){9}\s+(\d+))").at(1));
}

}  // namespace conform
