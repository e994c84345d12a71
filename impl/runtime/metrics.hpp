#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace prometheus {
class Counter;
class Gauge;
class Histogram;
}  // namespace prometheus

namespace weir {

// What /metrics serves. Thread-safe. A look-up makes the series if it is new; the reference stays valid, so a hot
// path can keep it.
class Metrics {
 public:
  using Labels = std::map<std::string, std::string>;
  struct Name {
    const char* name;
    const char* help;
  };

  Metrics();
  ~Metrics();

  prometheus::Counter& counter(Name name, const Labels& labels = {});
  prometheus::Gauge& gauge(Name name, const Labels& labels = {});
  prometheus::Histogram& seconds_histogram(Name name, const Labels& labels = {});
  void count(Name name, const Labels& labels = {}, double amount = 1);
  void set(Name name, const Labels& labels, double value);

  // Sets gauges just before each scrape. Call it before serving starts.
  void before_scrape(std::function<void()> update);
  std::string scrape();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weir
