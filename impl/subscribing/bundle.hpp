#pragma once

#include "subscribing/subscriptions.hpp"

// Subscriptions as a file for another installation: categories by name, no credentials, no scripts.
namespace weir::subscribing {

nlohmann::json export_bundle(store::Sql& sql, Time now);

struct Imported {
  int created = 0;
  Fields skipped;  // name and reason
};
Result<Imported> import_bundle(Pipeline& pipeline, const nlohmann::json& bundle);

}  // namespace weir::subscribing
