#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sources/linux/proc/environment.h"
#include "sources/linux/proc/process.h"

namespace jvmpulse {

// The places that may name a service. Each gives a printable name, or an empty one.

// A short name from what `java` was told to run: "lib/shop-1.4.jar" gives "shop", "kafka.Kafka" gives
// "Kafka", and "com.acme.shop.Main" gives "shop.Main". Empty for a word that is no jar, class, module or
// source file.
std::string name_from_main(std::string_view main);

// Where `main` is a launcher of Spring Boot's, the title or the start class in the unpacked jar's manifest.
std::string unpacked_application_name(const Process& process, std::string_view main);

// What the application is told to call itself, for OpenTelemetry or Spring.
std::string declared_service_name(const std::vector<std::string>& options, const Environment& environment);

// From /proc/PID/cgroup: the systemd service, unless it is one that runs others' programs, as cron does.
std::string unit_name_in(std::string_view membership);

// The product behind a main class or jar that says little: Tomcat's is Bootstrap.
std::string launcher_name(std::string_view main, const std::vector<std::string>& options);

}  // namespace jvmpulse
