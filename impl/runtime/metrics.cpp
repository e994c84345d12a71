#include "runtime/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace weir {

struct Metrics::State {
  prometheus::Registry registry;
  std::vector<std::function<void()>> updates;
};

Metrics::Metrics() : state_(std::make_unique<State>()) {}
Metrics::~Metrics() = default;

prometheus::Counter& Metrics::counter(Name name, const Labels& labels) {
  return prometheus::BuildCounter().Name(name.name).Help(name.help).Register(state_->registry).Add(labels);
}

prometheus::Gauge& Metrics::gauge(Name name, const Labels& labels) {
  return prometheus::BuildGauge().Name(name.name).Help(name.help).Register(state_->registry).Add(labels);
}

prometheus::Histogram& Metrics::seconds_histogram(Name name, const Labels& labels) {
  const prometheus::Histogram::BucketBoundaries bounds{0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30};
  return prometheus::BuildHistogram().Name(name.name).Help(name.help).Register(state_->registry).Add(labels, bounds);
}

void Metrics::count(Name name, const Labels& labels, double amount) { counter(name, labels).Increment(amount); }

void Metrics::set(Name name, const Labels& labels, double value) { gauge(name, labels).Set(value); }

void Metrics::before_scrape(std::function<void()> update) { state_->updates.push_back(std::move(update)); }

std::string Metrics::scrape() {
  for (const auto& update : state_->updates) update();
  return prometheus::TextSerializer().Serialize(state_->registry.Collect());
}

}  // namespace weir
