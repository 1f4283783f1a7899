FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
# No package needs its install script, and the build cannot run before the source is here.
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    bubblewrap ca-certificates python3 tesseract-ocr tesseract-ocr-eng tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data \
  && ln -s /app/dist/cli.js /usr/local/bin/deerbridge
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/skills /app/skills
COPY --from=build /app/package.json /app/LICENSE /app/deploy/NOTICE /app/

USER node
WORKDIR /data
VOLUME /data
# tini passes signals on, and reaps the processes that a sandbox leaves.
ENTRYPOINT ["tini", "--", "deerbridge"]
CMD ["start"]
