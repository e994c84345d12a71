#include "api/v1/openapi.hpp"

#include <yaml-cpp/yaml.h>

namespace weir::api::v1 {
namespace {

Json json_of_yaml(const YAML::Node& node) {
  if (node.IsScalar()) {
    const Json plain = Json::parse(node.Scalar(), nullptr, false);
    return node.Tag() == "!" || plain.is_discarded() ? Json(node.Scalar()) : plain;  // ! marks what is quoted
  }
  Json json = node.IsMap() ? Json::object() : Json::array();
  for (const auto& entry : node) {
    node.IsMap() ? void(json[entry.first.Scalar()] = json_of_yaml(entry.second)) : json.push_back(json_of_yaml(entry));
  }
  return json;
}

}  // namespace

Json openapi_document() {
  Json document = json_of_yaml(YAML::Load(
#include "openapi.inc"
      ));
  document.erase("x-shorthand");
  return document;
}

}  // namespace weir::api::v1
