environments:
  stage:
    shards: [{name: hive-a}]
    metrics: {url: "https://metrics.example.com"}
migrations:
  - {addon: ADDON, environment: stage}
