"""A project while features are added to it. Units and targets come into being when a feature first uses them.

Features can be mixed freely because they keep one rule: outside the main unit of `app`, code names only symbols
of its own target, and reaches everything else through a vtable. So any link order works, until a fix makes one
of those calls direct.
"""
import random
from dataclasses import dataclass, field

from .model import Configuration, Kind, Project, Target, Unit

COMMON = """extern "C" int printf(const char *, ...);
#define EXPORT __attribute__((visibility("default")))
"""
LOADER = """extern "C" void *dlopen(const char *, int);
extern "C" void *dlsym(void *, const char *);
extern "C" char *dlerror();
extern "C" void exit(int);
static void *fromPlugin(const char *name) {
  const int now = 2;
  void *plugin = dlopen("plugin.so", now);
  if (!plugin) {
    printf("%s\\n", dlerror());
    exit(1);
  }
  return dlsym(plugin, name);
}"""
NOUNS = ("Engine", "Codec", "Cache", "Router", "Sensor", "Parser", "Queue", "Brush", "Socket", "Timer")
VERBS = ("weigh", "poll", "render", "measure", "encode", "flush", "rank", "probe", "settle", "trace")
TARGETS = {"core": Kind.STATIC, "extras": Kind.STATIC, "util": Kind.STATIC, "shared": Kind.SHARED,
           "plugin": Kind.PLUGIN, "app": Kind.EXECUTABLE, "tool": Kind.EXECUTABLE, "check": Kind.EXECUTABLE}
# The places where code can go, and the target of each.
PLACES = {"main": "app", "side": "app", "no_rtti": "app", "reused": "app", "core": "core", "extras": "core",
          "util": "util", "shared": "shared", "plugin": "plugin", "tool": "tool", "check": "check"}
UNBUILT_EXTENSIONS = (".cpp", ".cc", ".CXX", ".c++", ".ino", ".tpl", ".icc", ".cpp.in", "")


@dataclass
class Source:
    unit: Unit
    target: Target
    includes: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    # The body of main(), if this unit has it.
    steps: list[str] = field(default_factory=list)

    def add(self, text: str, *headers: str) -> None:
        self.includes += [header for header in headers if header not in self.includes]
        if text and text not in self.parts:
            self.parts.append(text)

    def show(self, setup: str, *values: str) -> None:
        """Makes main() run the statements in `setup`, and print each value."""
        lines = [setup] * bool(setup) + [f'printf("{len(self.steps)}.{number} %d\\n", int({value}));'
                                         for number, value in enumerate(values)]
        self.steps.append("  {\n" + "".join(f"    {line}\n" for line in lines) + "  }\n")

    def text(self, has_main: bool) -> str:
        includes = "".join(f'#include "{header}"\n' for header in ("common.h", *self.includes))
        main = ["int main() {\n" + "".join(self.steps) + "}"] * has_main
        return includes + "".join(f"\n{part}\n" for part in self.parts + main)


class Draft:
    def __init__(self, pick: random.Random, project: Project) -> None:
        self.pick = pick
        self.project = project
        self.sources: dict[str, Source] = {}
        self.targets: dict[str, Target] = {}
        self.count = 0
        self.hidden = {name: self.chance(0.5 if name == "shared" else 0.25) for name in TARGETS}
        # Features share a few places, which keeps the build quick and makes them meet.
        self.places = ["main", *pick.choice((
            ["side"], ["core"], ["core", "extras"], ["core", "util"], ["core", "util"], ["shared"], ["shared"],
            ["plugin"], ["plugin"], ["shared", "plugin"], ["shared", "core"], ["plugin", "core"]))]
        self.has_tool = self.chance(0.7)
        self.has_initializer = False
        self.switch = pick.choice(("NDEBUG", "WIDE_BUILD"))
        self.has_switch = False
        self.header(COMMON, "common.h")
        self.main = self.source("main")

    def chance(self, probability: float) -> bool:
        return self.pick.random() < probability

    def number(self) -> int:
        """A new number each time, so that no two names or results are alike."""
        self.count += 1
        return self.count

    def noun(self) -> str:
        return f"{self.pick.choice(NOUNS)}{self.number()}"

    def verb(self) -> str:
        return f"{self.pick.choice(VERBS)}{self.number()}"

    def body(self) -> str:
        return f"{{ return {self.number()}; }}"

    def override(self, method: str) -> str:
        """An override. Without the keyword, a wrong fix still compiles, and only the output tells."""
        return f"int {method}(){self.pick.choice(('', ' override'))} {self.body()}"

    def condition(self) -> str:
        """An expression for #if that holds in just one of the two configurations."""
        self.has_switch = True
        return f"{self.pick.choice(('', '!'))}defined({self.switch})"

    def either(self, first: str, second: str = "") -> str:
        """Text that differs between the two configurations."""
        return f"#if {self.condition()}\n{first}\n" + f"#else\n{second}\n" * bool(second) + "#endif"

    def header(self, text: str, name: str = "") -> str:
        """Writes a header in src/, which is on the include path, and returns its name."""
        name = name or f"part{self.number()}{self.pick.choice(('.h', '.h', '.hpp'))}"
        guard = name.upper().replace(".", "_")
        self.project.files[f"src/{name}"] = f"#ifndef {guard}\n#define {guard}\n{text.strip()}\n#endif\n"
        return name

    def source(self, place: str) -> Source:
        if place in self.sources:
            return self.sources[place]
        name = PLACES[place]
        # With no graph, the units of a target count as one binary. Two members of an archive are not that.
        if place == "extras" and not self.project.description.has_graph:
            name = place
        target = self.targets.setdefault(name, Target(name, TARGETS[name], configured=name != "check"))
        flags = (("-fPIC",) * (target.kind in (Kind.SHARED, Kind.PLUGIN))
                 + ("-fvisibility=hidden",) * self.hidden[name] + ("-fno-rtti",) * (place == "no_rtti"))
        path = f"src/{place}.cpp" if target.configured else f"test/{place}{self.pick.choice(UNBUILT_EXTENSIONS)}"
        self.sources[place] = source = Source(Unit(path, flags), target)
        target.units.append(source.unit)
        return source

    def anywhere(self) -> Source:
        return self.source(self.pick.choice(self.places))

    def elsewhere(self) -> Source:
        """A unit other than the main one."""
        return self.source(self.pick.choice(self.places[1:]))

    def function(self, source: Source, header: str, body: str, takes: str = "", gives: str = "") -> str:
        """Defines a function in `source`, and returns the expression by which the main unit calls it.

        It takes `p`, a pointer to the class `takes`, or nothing. It returns a pointer to `gives`, or an int.
        """
        name = self.verb()
        result, parameter = f"{gives} *" if gives else "int ", f"{takes} *p" if takes else ""
        signature = f"{result}{name}({parameter})"
        lead = "EXPORT " * (source.target.kind in (Kind.SHARED, Kind.PLUGIN))
        self.main.add("", header)
        if source.target.kind is Kind.PLUGIN:
            symbol = f"_Z{len(name)}{name}" + (f"P{len(takes)}{takes}" if takes else "v")
            if "<" in takes or self.chance(0.5):
                lead, symbol = 'extern "C" ' + lead, name
            self.main.add(LOADER)
            name = f'reinterpret_cast<{result}(*)({parameter})>(fromPlugin("{symbol}"))'
        elif source is not self.main:
            self.main.add(signature + ";")
        source.add(f"{lead}{signature} {{\n  {body}\n}}", header)
        return name

    def finish(self) -> Project:
        project = self.project
        for place, source in self.sources.items():
            project.files[source.unit.path] = source.text(has_main=place in ("main", "tool", "check"))
        project.targets = [self.targets[name] for name in TARGETS if name in self.targets]
        libraries = [target for target in project.targets if target.kind in (Kind.STATIC, Kind.SHARED)]
        for target in project.configured_targets:
            self.pick.shuffle(target.units)
            if target.kind is Kind.EXECUTABLE:
                target.libraries = self.pick.sample(libraries, len(libraries))
            elif target.kind is not Kind.STATIC and self.chance(0.3):
                target.link_flags = ("-Wl,--no-undefined",)
        project.configurations = [Configuration("build")]
        if self.has_switch:
            first, second = self.pick.sample((None, self.switch), 2)
            project.configurations = [Configuration("build", first),
                                      Configuration("build-other", second, seen=self.chance(0.3))]
        return project
