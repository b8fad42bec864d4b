# docs/models.md and docs/server.md say how to use this. Only the workspace has a published port.
name: itogi

x-model: &model
  restart: unless-stopped
  volumes: ["models:/models:ro"]
  networks: [private]

x-llama: &llama
  LLAMA_ARG_HOST: 0.0.0.0
  LLAMA_ARG_PORT: 8080
  LLAMA_ARG_CTX_SIZE: 16384
  LLAMA_ARG_N_PARALLEL: 1
  LLAMA_ARG_CACHE_RAM: 1024

x-tiers: &tiers
  ITOGI_TIERS__MIN__BASE_URL: http://model-cpu:8080/v1
  ITOGI_TIERS__MEDIUM__BASE_URL: http://model-gpu:8080/v1
  ITOGI_TIERS__MAX__BASE_URL: http://model-gpu:8080/v1

x-member: &member
  build: .
  restart: unless-stopped
  stop_grace_period: 70s
  environment:
    <<: *tiers
    ITOGI_DATABASE: postgresql://itogi:${ITOGI_DATABASE_PASSWORD:-}@postgres/itogi
    ITOGI_TEMPORAL: temporal:7233
    ITOGI_TIER: ${ITOGI_TIER:-lite}
    ITOGI_TOKEN: ${ITOGI_TOKEN:-}
    ITOGI_HOSTS: ${ITOGI_HOSTS:-}
  user: ${ITOGI_USER:-1000:1000}
  volumes: ["data:/data", "models:/models"]
  networks: [default, private]
  depends_on:
    postgres: {condition: service_healthy}
    temporal: {condition: service_healthy}

services:
  itogi:
    build: .
    profiles: [cli]
    user: ${ITOGI_USER:-1000:1000}
    environment: *tiers
    volumes: ["${ITOGI_MEETINGS:-.}:/meetings", "data:/data", "models:/models"]
    networks: [default, private]

  server:
    <<: *member
    profiles: [team]
    command: [serve, --host, 0.0.0.0]
    ports: ["${ITOGI_LISTEN:-127.0.0.1:8800}:8800"]

  worker:
    <<: *member
    profiles: [team]
    command: [worker, --tiers, "lite,min"]

  worker-gpu:
    <<: *member
    profiles: [team-gpu]
    command: [worker, --tiers, "medium,max"]

  postgres:
    profiles: [team]
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: itogi
      POSTGRES_PASSWORD: ${ITOGI_DATABASE_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [private]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, itogi], interval: 5s, retries: 20}

  # One process on SQLite is enough: it holds only ids, and the server sends open jobs again.
  temporal:
    profiles: [team]
    image: temporalio/temporal
    restart: unless-stopped
    user: "0:0"
    command: [server, start-dev, --headless, --ip, 0.0.0.0, --db-filename, /state/temporal.db]
    volumes: ["temporal:/state"]
    networks: [private]
    healthcheck: {test: [CMD, temporal, operator, cluster, health], interval: 5s, retries: 20}

  model-cpu:
    <<: *model
    profiles: [cpu]
    image: ghcr.io/ggml-org/llama.cpp:server
    environment:
      <<: *llama
      LLAMA_ARG_MODEL: /models/Qwen3.5-4B-Q4_K_M.gguf

  model-gpu:
    <<: *model
    profiles: [gpu, team-gpu]
    image: ghcr.io/ggml-org/llama.cpp:server-cuda
    environment:
      <<: *llama
      LLAMA_ARG_MODEL: /models/${ITOGI_GPU_MODEL:-Qwen3.5-9B}-Q4_K_M.gguf
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

networks:
  private:
    internal: true

volumes:
  data:
  models:
  postgres:
  temporal:
