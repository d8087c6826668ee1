# The compiler always runs on the building machine's own architecture: for another it cross-compiles.
FROM --platform=$BUILDPLATFORM debian:13-slim AS tools
RUN apt-get update && apt-get install -y --no-install-recommends ccache cmake dpkg-dev ninja-build rpm \
      libcli11-dev libjs-dygraphs libprotozero-dev nlohmann-json3-dev node-d3-hierarchy
COPY scripts/fetch-sources /usr/local/bin/
RUN fetch-sources /usr/src/debian civetweb fmtlib prometheus-cpp spdlog
ENV CCACHE_DIR=/ccache

FROM tools AS toolchain
ARG TARGETARCH
RUN arch=${TARGETARCH:-$(dpkg --print-architecture)} && dpkg --add-architecture "$arch" && apt-get update \
 && apt-get install -y --no-install-recommends "g++-$(dpkg-architecture -a "$arch" -q DEB_HOST_GNU_TYPE | tr _ -)" \
      $(printf "%s-dev:$arch " libc6 libcrypt libevent libexpat1 libfmt libre2 libspdlog libsqlite3 libssl \
          libutf8proc libyaml-cpp libzstd zlib1g)

# For scripts/in-toolchain.
FROM toolchain AS test-toolchain
ARG TARGETARCH
RUN arch=${TARGETARCH:-$(dpkg --print-architecture)} && apt-get update \
 && apt-get install -y --no-install-recommends "libgmock-dev:$arch" "librapidcheck-dev:$arch" qemu-user

FROM toolchain AS build
COPY . /src
ARG TARGETARCH
# Off, so that a new warning from an updated library does not stop your build.
ARG WERROR=OFF
ARG BUILD_TYPE=Release
RUN arch=${TARGETARCH:-$(dpkg --print-architecture)} \
 && /src/scripts/build-release "$arch" jvmpulse && /src/scripts/package "$arch" /build /dist /image

# docker build --target deb --output . .
FROM scratch AS deb
COPY --from=build /dist/*.deb /

# The same with the tarball and the .rpm.
FROM scratch AS packages
COPY --from=build /dist/ /

FROM scratch
ARG VERSION=0.2.0
ARG REVISION=unknown
LABEL org.opencontainers.image.title="jvmpulse" \
      org.opencontainers.image.description="Prometheus exporter for a JVM's CPU, threads and GC" \
      org.opencontainers.image.version="$VERSION" \
      org.opencontainers.image.revision="$REVISION"
COPY --from=build /image /
# The record. Every user may write the folder, since a sidecar runs as the JVM's; the files are their owner's alone.
ENV STATE_DIRECTORY=/var/lib/jvmpulse
VOLUME /var/lib/jvmpulse
USER 65532:65532
EXPOSE 10147
ENTRYPOINT ["/usr/bin/jvmpulse"]
