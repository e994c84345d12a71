redis_url: redis://redis:6379/0
cache_ttl_seconds: 900
dedupe_by_title: false
# public_url: https://search.example.org
