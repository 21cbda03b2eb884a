# The context is the root of the repository: `npm run image`.
ARG NODE_IMAGE=node:24-slim

FROM ${NODE_IMAGE} AS manifest
WORKDIR /source
COPY package.json ./
RUN node -p 'require("./package.json").packageManager' > /package-manager

# Only these steps need the registry, and they run again only when a dependency changes.
FROM ${NODE_IMAGE} AS bundle
WORKDIR /source
COPY --from=manifest /package-manager /
RUN npm install --global "$(cat /package-manager)"
COPY pnpm-lock.yaml pnpm-workspace.yaml ./
COPY patches patches
RUN pnpm fetch --ignore-scripts

COPY . .
RUN pnpm install --offline --frozen-lockfile --ignore-scripts --config.confirmModulesPurge=false \
  && node scripts/build.mjs

FROM ${NODE_IMAGE}
RUN rm -rf /usr/local/lib/node_modules /opt/yarn-* \
  && cd /usr/local/bin \
  && rm -f npm npx corepack yarn yarnpkg \
  && ln -s /opt/millrace/dist/millrace.js millrace
COPY --from=bundle /source/dist /opt/millrace/dist

# The base image's user `node`, by number so that a runtime can tell that it is not root.
USER 1000:1000
ENV MILLRACE_HOST=0.0.0.0
EXPOSE 7070

# The base image has no curl. The certificate is not checked, as it need not name loopback.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s --start-interval=1s CMD ["node", "-e", "\
  const { MILLRACE_TLS_CERT, MILLRACE_PORT } = process.env; \
  require(MILLRACE_TLS_CERT ? 'https' : 'http').get( \
    { host: '127.0.0.1', port: MILLRACE_PORT || 7070, path: '/readyz', rejectUnauthorized: false }, \
    ({ statusCode }) => process.exit(statusCode === 200 ? 0 : 1), \
  );"]

# No shell comes between, so SIGTERM reaches the process, which drains.
ENTRYPOINT ["millrace"]
CMD ["--help"]
