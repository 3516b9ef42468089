"""One small project, which each build tool must turn into the same findings."""
import json

from harness import TestCase

# It parses only with the build's flags, and with the header that the build forces in.
SOURCES = {
    "src/common.h": "#pragma once\n#include <cstdint>\n#include <string>\n#include <vector>\n",
    "src/track.h": """#pragma once
#include "common.h"
struct Track {
  Track();
  virtual ~Track() = default;
  virtual std::int32_t channels() const { return 1; }
  virtual int rate() const { return RATE; }
  std::vector<float> buffer;
};
""",
    "src/track.cpp": '#include "track.h"\nTrack::Track() { buffer.resize(channels()); }\n',
    "src/main.cpp": """#ifdef FORCED
using Forced = std::string;
#endif
#include "track.h"
struct Stereo : Track { std::int32_t channels() const override { return 2; } };
int main() { Stereo stereo; return stereo.rate() - RATE; }
"""}
CMAKE = """cmake_minimum_required(VERSION 3.21)
project(p CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_executable(p src/main.cpp src/track.cpp)
target_compile_definitions(p PRIVATE RATE=8)
"""
MAKEFILE = ("p: main.o track.o\n\t$(CXX) $(LDFLAGS) $^ -o $@\n"
            "%.o: src/%.cpp src/track.h\n\t$(CXX) $(CXXFLAGS) -DRATE=8 -c $< -o $@\n")


class BuildToolCase(TestCase):
    def create(self, files):
        self.project.write({**SOURCES, **files})
        self.project.git()

    def works(self, *build, more=(), **options):
        """With no flags, vtidy finds the two faults. Its fix leaves a project that still builds."""
        done = self.project.vtidy("check", "--strict", "--format=json", status=1)
        self.assertCountEqual([(f["check"], f["name"], f["severity"]) for f in json.loads(done.stdout)["findings"]],
                              [("vtidy-call-in-ctor", "Track::Track", "warning"),
                               ("vtidy-never-overridden", "Track::rate", "remark"), *more])
        self.project.vtidy("fix", status=1)
        self.assertIn("\n  int rate()", self.project.read("src/track.h"))
        self.project.run(*build, **options)
