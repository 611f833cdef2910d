# The service, alone or as a node of a cluster. See docs/cluster.md. It is untested.
FROM node:26-bookworm-slim AS build
WORKDIR /sluice
COPY . .
RUN npm ci --include=dev && npm run build && npm prune --omit=dev

FROM node:26-bookworm-slim
WORKDIR /sluice
COPY --from=build /sluice/package.json ./
COPY --from=build /sluice/node_modules node_modules
COPY --from=build /sluice/dist dist
RUN install -d -o node -g node /data
USER node
VOLUME /data
EXPOSE 7420
HEALTHCHECK --interval=10s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7420/health').then((reply) => process.exit(reply.ok ? 0 : 1))"]
# A key file would be lost with the container. Jobs' secrets are encrypted with SLUICE_ENCRYPTION_KEY, a mounted file that
# SLUICE_ENCRYPTION_KEY_FILE names, or else SLUICE_ACCESS_KEY_SECRET.
ENTRYPOINT ["node", "dist/sluice.js", "serve", "--data", "/data", "--no-encryption-key-file", "--host", "0.0.0.0", "--port", "7420"]
