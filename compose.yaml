# docs/models.md says how to use this. No port is published: only `itogi` reaches the models.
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

services:
  itogi:
    build: .
    profiles: [cli]
    user: ${ITOGI_USER:-1000:1000}
    environment:
      ITOGI_TIERS__MIN__BASE_URL: http://model-cpu:8080/v1
      ITOGI_TIERS__MEDIUM__BASE_URL: http://model-gpu:8080/v1
      ITOGI_TIERS__MAX__BASE_URL: http://model-gpu:8080/v1
    volumes: ["${ITOGI_MEETINGS:-.}:/meetings", "data:/data", "models:/models"]
    networks: [default, private]

  model-cpu:
    <<: *model
    profiles: [cpu]
    image: ghcr.io/ggml-org/llama.cpp:server
    environment:
      <<: *llama
      LLAMA_ARG_MODEL: /models/Qwen3.5-4B-Q4_K_M.gguf

  model-gpu:
    <<: *model
    profiles: [gpu]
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
