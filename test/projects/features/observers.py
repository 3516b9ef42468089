"""Code that can tell whether a call is virtual or a class is final."""
from ..draft import Draft


def discarded_result(draft: Draft) -> None:
    """GCC ignores [[nodiscard]] on a virtual call, and warns once the call is direct."""
    base, name, inherited, own = draft.noun(), draft.noun(), draft.verb(), draft.verb()
    body = '{{ return printf("{}\\n"); }}'.format
    header = draft.header(
        f'#include "common.h"\nstruct {base} {{\n  virtual ~{base}() {{}}\n  virtual int {inherited}() = 0;\n}};\n'
        f"struct {name} : {base} {{\n  [[nodiscard]] int {inherited}() override {body(inherited)}\n"
        f"  [[nodiscard]] virtual int {own}() {body(own)}\n}};")
    discarded, used = draft.pick.sample((inherited, own), 2)
    call = draft.function(draft.anywhere(), header, f"p->{discarded}();\n  return p->{used}();", takes=name)
    draft.main.show(f"{name} object;", f"{call}(&object)")


def asks_if_final(draft: Draft) -> None:
    base, name, trait, method = draft.noun(), draft.noun(), draft.noun(), draft.verb()
    question = draft.pick.choice((
        f"template <class T> struct {trait} {{ static const bool value = __is_final(T); }};",
        f"template <class T, bool Final = __is_final(T)> struct {trait} {{ static const bool value = Final; }};",
        f"template <bool B> struct {trait}Flag {{ static const bool value = B; }};\n"
        f"template <class T> struct {trait} : {trait}Flag<__is_final(T)> {{}};"))
    header = draft.header(f"struct {base} {{\n  virtual ~{base}() {{}}\n  virtual int {method}() = 0;\n}};\n"
                          f"struct {name} : {base} {{\n  int {method}() override {draft.body()}\n}};\n{question}")
    call = draft.function(draft.anywhere(), header, f"return p->{method}();", takes=name)
    draft.main.show(f"{name} object;", f"{call}(&object)", f"{trait}<{name}>::value")


def reads_the_vtable(draft: Draft) -> None:
    """Calls a method by its slot, as C code does with a COM object."""
    name, table, first, second = draft.noun(), draft.noun(), draft.verb(), draft.verb()
    header = draft.header(f"struct {name} {{\n  virtual int {first}() {draft.body()}\n"
                          f"  virtual int {second}() {draft.body()}\n  virtual ~{name}() {{}}\n}};")
    make = draft.function(draft.elsewhere(), header, f"return new {name};", gives=name)
    draft.main.add(f"struct {table} {{\n  int (*slots[2])(void *);\n}};")
    cast = draft.pick.choice((f"reinterpret_cast<{table} **>(p)", f"static_cast<{table} **>(static_cast<void *>(p))"))
    draft.main.show(f"{name} *p = {make}();", f"(*{cast})->slots[{draft.pick.randrange(2)}](p)")
