# The config that compose.yaml mounts. config.example.yaml shows the other keys.
state_dir: /data/state
agent_dirs: [/data/my-agents]
skill_dirs: [/data/my-skills]
http:
  host: 0.0.0.0 # within the container; compose.yaml publishes it on the host's loopback only
  token: $DEERBRIDGE_TOKEN
