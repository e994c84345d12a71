indexers:
  - name: example
    host: https://indexer.example.org
    apiKeyRef: example
    apiHitLimit: 100
    nzbPullLimit: 10
    resetTime: "00:00"
    resetTimezone: UTC
