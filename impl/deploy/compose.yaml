services:
  weir:
    build:
      context: ../..
      dockerfile: impl/deploy/Dockerfile
    ports: ["5076:5076"]
    volumes: ["./config:/config:ro"]
    read_only: true
    cap_drop: [ALL]
    depends_on: [redis]
    restart: unless-stopped
  redis:
    image: redis:7-alpine
    # The log keeps budgets and download links across a restart. When memory runs out, cached pages go first.
    command: [redis-server, --appendonly, "yes", --maxmemory, 200mb, --maxmemory-policy, volatile-ttl]
    volumes: ["redis:/data"]
    restart: unless-stopped
volumes:
  redis:
