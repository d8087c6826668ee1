#include "sources/hotspot/code/code_origin.h"

#include <algorithm>
#include <array>

namespace jvmpulse {
namespace {

constexpr auto kJdkPackages =
    std::to_array<std::string_view>({"java.", "javax.", "jdk.", "sun.", "com.sun."});

constexpr auto kLibraryPackages = std::to_array<std::string_view>(
    {// Languages
     "kotlin.", "kotlinx.", "scala.", "groovy.", "clojure.", "org.codehaus.", "org.jruby.", "org.graalvm.",
     // Servers and frameworks
     "jakarta.", "org.apache.", "org.eclipse.", "org.springframework.", "org.glassfish.", "org.jboss.",
     "org.wildfly.", "org.xnio.", "io.undertow.", "io.netty.", "io.vertx.", "io.quarkus.", "io.smallrye.",
     "io.micronaut.", "io.helidon.", "io.ktor.", "io.javalin.", "io.dropwizard.", "io.grpc.", "io.reactivex.",
     "com.linecorp.armeria.", "reactor.", "rx.", "akka.", "play.api.", "play.core.", "cats.", "zio.",
     "graphql.",
     // Databases, their pools and their mappers
     "com.zaxxer.", "com.mchange.", "com.alibaba.druid.", "io.agroal.", "io.r2dbc.", "org.hibernate.",
     "org.jooq.", "org.jdbi.", "org.mybatis.", "com.baomidou.", "com.querydsl.", "org.postgresql.",
     "com.mysql.", "org.mariadb.", "oracle.", "com.microsoft.sqlserver.", "com.ibm.db2.", "org.h2.",
     "org.hsqldb.", "org.sqlite.", "org.rocksdb.", "com.mongodb.", "org.bson.", "com.datastax.",
     "com.clickhouse.", "redis.clients.", "io.lettuce.", "org.redisson.", "net.spy.memcached.",
     "com.hazelcast.", "org.ehcache.", "org.infinispan.", "org.elasticsearch.", "co.elastic.",
     "org.opensearch.",
     // Clients
     "okhttp3.", "okio.", "retrofit2.", "feign.", "org.asynchttpclient.", "com.rabbitmq.", "io.nats.",
     "com.amazonaws.", "software.amazon.", "com.azure.", "com.netflix.hystrix.", "io.github.resilience4j.",
     "dev.failsafe.", "com.jcraft.",
     // Logs, metrics and agents
     "org.slf4j.", "ch.qos.logback.", "net.logstash.", "io.micrometer.", "io.prometheus.", "com.codahale.",
     "com.yammer.", "io.opentelemetry.", "datadog.", "com.newrelic.", "com.dynatrace.", "io.sentry.",
     "brave.",
     // Utilities
     "com.google.common.", "com.google.gson.", "com.google.protobuf.", "com.google.inject.",
     "com.google.api.", "com.google.cloud.", "com.google.re2j.", "com.fasterxml.", "tools.jackson.",
     "com.alibaba.fastjson", "com.github.benmanes.", "com.github.luben.", "com.lmax.", "org.jctools.",
     "org.agrona.", "org.quartz.", "org.aspectj.", "net.bytebuddy.", "net.sf.cglib.", "javassist.",
     "org.bouncycastle.", "org.conscrypt.", "org.yaml.", "org.json.", "org.jsoup.", "org.joda.",
     "org.xerial.", "net.jpountz.", "org.thymeleaf.", "freemarker.", "it.unimi.dsi."});

}  // namespace

CodeOrigin origin_of_class(std::string_view name) {
  const auto is_its_package = [&](std::string_view prefix) { return name.starts_with(prefix); };
  if (std::ranges::any_of(kJdkPackages, is_its_package)) return CodeOrigin::kJdk;
  return std::ranges::any_of(kLibraryPackages, is_its_package) ? CodeOrigin::kLibrary
                                                               : CodeOrigin::kApplication;
}

}  // namespace jvmpulse
