#pragma once

#include "api/common/json_api.hpp"
#include "polling/rules.hpp"
#include "store/categories.hpp"
#include "store/events.hpp"

namespace weir::api::rss {

// `loading` must have been read before the transaction began, or a feed could show as done without its articles.
Json feed_json(polling::Pipeline& pipeline, store::Sql& sql, const store::Source& feed, bool loading);
Json article_json(const polling::Article& article);
Json rule_json(const judge::RuleDocument& document);
Json matching_json(const std::vector<polling::FeedMatches>& matches);
Json category_json(const store::Category& category);
Json event_json(const store::Event& event);

}  // namespace weir::api::rss
