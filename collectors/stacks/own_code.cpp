#include "collectors/stacks/own_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "base/text.h"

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

// "$$" is in the names that CGLIB, Spring, Guice, Weld and Javassist give. Scala and Kotlin put it in those
// of closures, which are the application's.
constexpr auto kMarksOfGeneratedClasses = std::to_array<std::string_view>(
    {"$$Lambda", "CGLIB$$", "$$EnhancerBy", "$$FastClassBy", "$$_Weld", "_$$_jvst", "$Proxy",
     "$HibernateProxy", "$ByteBuddy$", "$auxiliary$", "_ClientProxy", "_Subclass", "$Intercepted"});

constexpr auto kClassesThatOnlyWait = std::to_array<std::string_view>(
    {"java.lang.Object", "java.lang.Thread", "java.lang.VirtualThread", "java.lang.System$", "jdk.internal.",
     "sun.misc.Unsafe", "java.util.concurrent.locks."});

bool is_in_any(const JavaMethod& method, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return method.class_name.starts_with(prefix); });
}

bool is_generated(const JavaMethod& method) {
  const auto is_marked = [&](std::string_view mark) { return contains(method.class_name, mark); };
  // A compiler's bridge to a private member has the line of its class.
  return method.is_hidden || method.name.starts_with("access$") || method.source_file == "<generated>" ||
         std::ranges::any_of(kMarksOfGeneratedClasses, is_marked);
}

template <typename Test>
const StackFrame* first_frame_that(const JavaStack& stack, Test test) {
  const auto found =
      std::ranges::find_if(stack, [&](const StackFrame& frame) { return test(*frame.method); });
  return found == stack.end() ? nullptr : &*found;
}

}  // namespace

bool is_own_code(const JavaMethod& method) {
  return !is_in_any(method, kJdkPackages) && !is_in_any(method, kLibraryPackages) && !is_generated(method);
}

const StackFrame* first_own_frame(const JavaStack& stack) { return first_frame_that(stack, is_own_code); }

const StackFrame* telling_frame(const JavaStack& stack) {
  const auto is_library = [](const JavaMethod& method) {
    return !is_in_any(method, kJdkPackages) && !is_generated(method);
  };
  const auto does_more = [](const JavaMethod& method) {
    return !is_in_any(method, kClassesThatOnlyWait) && !is_generated(method);
  };
  if (const StackFrame* own = first_own_frame(stack)) return own;
  if (const StackFrame* library = first_frame_that(stack, is_library)) return library;
  if (const StackFrame* caller = first_frame_that(stack, does_more)) return caller;
  return stack.empty() ? nullptr : &stack.front();
}

std::string name_of(const JavaMethod& method) { return method.class_name + '.' + method.name; }

std::string place_of(const StackFrame& frame) {
  return frame.line > 0 ? fmt::format("{}:{}", name_of(*frame.method), frame.line) : name_of(*frame.method);
}

std::string place_of(const JavaStack& stack) {
  const StackFrame* frame = telling_frame(stack);
  return frame == nullptr ? std::string() : place_of(*frame);
}

}  // namespace jvmpulse
