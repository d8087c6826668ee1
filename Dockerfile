FROM debian:13-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
      cmake dpkg-dev file g++ ninja-build patch pkgconf xz-utils \
      libcli11-dev libcrypt-dev libevent-dev libexpat1-dev libfmt-dev libjs-dygraphs libncurses-dev libprotozero-dev \
      libre2-dev libspdlog-dev libsqlite3-dev libssl-dev libutf8proc-dev libyaml-cpp-dev nlohmann-json3-dev \
      node-d3-hierarchy prometheus-cpp-dev zlib1g-dev
COPY scripts/fetch-civetweb scripts/gather-runtime /usr/local/bin/
RUN fetch-civetweb /civetweb

COPY . /src
# Off, so that a new warning from an updated library does not stop your build.
ARG WERROR=OFF
ARG BUILD_TYPE=Release
RUN CXXFLAGS="-D_FORTIFY_SOURCE=2 -fstack-protector-strong" && export CXXFLAGS CFLAGS="$CXXFLAGS" \
 && LDFLAGS="-Wl,-z,relro,-z,now" cmake -S /src -B /build -G Ninja -DJVMPULSE_WERROR="$WERROR" \
      -DCMAKE_BUILD_TYPE="$BUILD_TYPE" -DBUILD_TESTING=OFF -DJVMPULSE_WHOLE_LAYERS=ON \
      -DJVMPULSE_CIVETWEB_SOURCE=/civetweb \
 && cmake --build /build --target jvmpulse --parallel "$(nproc)" \
 && install -D --strip /build/jvmpulse /image/usr/bin/jvmpulse \
 && install -D -m 644 /civetweb/LICENSE.md /image/usr/share/doc/civetweb/copyright \
 && install -d -m 1777 /image/var/lib/jvmpulse \
 && cp -r --parents /usr/share/terminfo /usr/lib/locale/C.utf8 /image \
 && gather-runtime /image/usr/bin/jvmpulse /image libcli11-dev libjs-dygraphs libprotozero-dev ncurses-base \
      nlohmann-json3-dev node-d3-hierarchy
RUN cpack --config /build/CPackConfig.cmake -B /package

# A package for Debian 13: docker build --target deb --output . .
FROM scratch AS deb
COPY --from=build /package/*.deb /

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
