# A cluster on one machine, on CPUs. docs/guides/deployment.md says how to start it.
name: karum

x-keys: &keys
  AWS_ACCESS_KEY_ID: karum
  AWS_SECRET_ACCESS_KEY: ${KARUM_SERVER_SECRET:?set it to a random string}

x-settings: &settings
  <<: *keys
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_REGION: us-east-1
  KARUM_STORE: s3://karum/store
  KARUM_REDIS_URL: redis://:${KARUM_SERVER_SECRET:?set it to a random string}@valkey:6379
  KARUM_MODELS: /etc/karum/models
  KARUM_GRACE_SECONDS: 60
  HF_TOKEN: ${HF_TOKEN:-}

x-service: &service
  build: { context: ., target: cpu }
  environment: *settings
  init: true
  restart: unless-stopped
  stop_grace_period: 90s
  read_only: true
  cap_drop: [ALL]
  volumes:
    - ./models:/etc/karum/models:ro
    - cache:/cache
    - /tmp
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:8080/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
    start_period: 60s
  depends_on:
    valkey: { condition: service_started }
    s3-port: { condition: service_started }

services:
  api:
    <<: *service
    command: [serve, api, --host=0.0.0.0]
    environment:
      <<: *settings
      KARUM_API_TOKEN: ${KARUM_API_TOKEN:?set it to a random string}
    ports: ['127.0.0.1:8080:8080']

  worker:
    <<: *service
    command: [serve, worker, --port=8080, --device=cpu]

  reducer:
    <<: *service
    command: [serve, reducer, --port=8080]

  valkey:
    image: valkey/valkey:8.1-alpine
    command: [valkey-server, --save, '', --maxmemory-policy, noeviction, --requirepass, '${KARUM_SERVER_SECRET}']
    restart: unless-stopped

  s3:
    image: chrislusf/seaweedfs:4.18
    entrypoint: [weed]
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.volumeSizeLimitMB=256 -master.telemetry=false
      -volume.max=0 -s3 -s3.ip.bind=127.0.0.1 -s3.port=8334
    environment: *keys
    restart: unless-stopped
    volumes: [store:/data]
    # It is healthy once it has the bucket.
    healthcheck:
      test: >-
        echo s3.bucket.list | weed shell | grep -qw karum
        || { echo s3.bucket.create -name karum | weed shell; false; }
      interval: 10s
      timeout: 20s
      start_period: 60s

  # SeaweedFS opens ports that ask for no key wherever it opens S3's, so it stays on loopback and only that one is passed on.
  s3-port:
    image: alpine/socat:1.8.0.0
    command: ['TCP-LISTEN:8333,fork,reuseaddr', 'TCP:127.0.0.1:8334']
    network_mode: service:s3
    restart: unless-stopped
    depends_on:
      s3: { condition: service_healthy }

volumes:
  cache:
  store:
