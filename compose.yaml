services:
  deerbridge:
    build: .
    command: [start, --config, /etc/deerbridge/config.yaml]
    restart: unless-stopped
    stop_grace_period: 30s
    env_file: .env # DEERBRIDGE_TOKEN, and the tokens of your channels and model
    ports:
      - 127.0.0.1:2026:2026
    volumes:
      - data:/data
      - ./deploy/container.yaml:/etc/deerbridge/config.yaml:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 2g
    pids_limit: 4096
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:2026/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 30s
      timeout: 10s

volumes:
  data:
