# A small audio mixer with one of each fault that vtidy finds.
cmake_minimum_required(VERSION 3.20)
project(studio CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_executable(studio src/effects.cpp src/main.cpp src/track.cpp)
target_include_directories(studio PRIVATE include)
