# Builds on its own, against an installed jvmpulse: see docs/development/library.md.
cmake_minimum_required(VERSION 3.20)
project(copying_traversal LANGUAGES CXX)

find_package(jvmpulse REQUIRED)
find_package(prometheus-cpp REQUIRED)

add_executable(copying_traversal main.cpp)
target_link_libraries(copying_traversal PRIVATE jvmpulse::prometheus prometheus-cpp::pull)
