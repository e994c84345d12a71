#pragma once

#include "sources/kind.hpp"
#include "subscription/site_rule.hpp"

namespace weir::sources {

// Runs the rule's steps on a release page.
Result<delivery::Links> links_on_page(delivery::Egress& egress, Engine engine, const subscription::SiteRule& rule,
                                      const Url& page, net::Reach reach);

}  // namespace weir::sources
