"""The shortened device pass, on headers that lie where torch's do and hide kernels in every way that we know."""

import pytest
from launched import Build

ARGUMENTS = ["-std=c++17", "-O2", "--extended-lambda", "--expt-relaxed-constexpr", "-Isite/torch/include", "-c", "a.cu"]
HEADER = """
#include <stdio.h>
template <class T> __global__ void set_one(T* out) { *out = T(1); }
template <class F> __global__ void call(F function, int* out) { *out = function(); }
template <class T> void launch(T* out) { set_one<<<1, 1>>>(out); }
inline int never_named() { return 1; }
struct NeverNamed { int get() const { return never_named(); } };
"""

# The header's further text, and the source.
SHORTENED = {
    "through other templates": (
        "template <class T> void middle(T* out) { launch(out); }\n"
        "template <class T> struct Outer { static void run(T* out) { middle(out); } };",
        "void use(float* out) { Outer<float>::run(out); }",
    ),
    "through a generic lambda": (
        "template <class F> void each(F function) { function(1.0); function('a'); }",
        "void use() { each([](auto value) { launch(&value); }); }",
    ),
    "through a functor and an operator": (
        "struct Pipe {};\ntemplate <class F> void operator|(Pipe, F function) { function(short{}); }",
        "struct Launch { template <class T> void operator()(T value) { launch(&value); } };\n"
        "void use() { Pipe{} | Launch{}; }",
    ),
    "through a destructor": (
        "template <class T> struct Guard { T* out; ~Guard() { launch(out); } };",
        "void use(long* out) { Guard<long>{out}; }",
    ),
    "by a launch or a device lambda in a plain function": (
        "inline void direct(int* out) { set_one<<<1, 1>>>(out); }\n"
        "inline void lambda(int* out) { call<<<1, 1>>>([] __device__() { return 7; }, out); }",
        "void use(int* out) { lambda(out); }",
    ),
    "a static kernel that only an emptied body names": (
        "static __global__ void hidden() {}\ninline const void* address() { return (const void*)hidden; }",
        "const void* use() { return address(); }",
    ),
    "bodies that the compiler looks into": (
        "constexpr int size() { int two = 2; return two; }\ninline auto kind() { return short{}; }\n"
        "struct Pair { int a, b; constexpr Pair() : a{3}, b{4} { ++b; } };",
        "__global__ void use(decltype(kind())* out) { *out = size() + Pair{}.b; }",
    ),
    "braces that are no bodies": (
        "inline int one(int) { const char* text = R\"x(\")}{)x\"; return text[1'0] + '}'; }\n"
        "static int (*pointer)(int){[](int value) { return value; }};\n"
        "struct Two { int a; Two() try : a{one(1)} { ++a; } catch (...) { throw; } };\n"
        "struct Sized { char bytes[5]; } static instance;",
        "__global__ void use(int* out) { *out = sizeof(instance); }\nint host() { return pointer(Two{}.a); }",
    ),
    "the source's own templates and strings": (
        "template <class T> __host__ __device__ T twice(T value) { return value + value; }\n"
        "inline double plain() { return twice(1.0); }",
        'template <class T> __global__ void own(T* out) { printf("own %d\\n", 1); *out = twice(*out); }\n'
        "void use(float* a, double* b) { own<<<1, 1>>>(a); own<<<1, 1>>>(b); }",
    ),
    "a specialisation that nothing names": (
        "template <class T> struct Trait { static constexpr int value = 1; };\n"
        "template <> struct Trait<int> { static constexpr int value = 2; };",
        "__global__ void use(int* out) { *out = Trait<int>::value; }",
    ),
}
MISSING = "a kernel was missing"
MOVED = "the device code might be in another order"
DOUBTED = {
    "a plain function that is the first to use a kernel": (
        "inline void plain(double* out) { launch(out); }",
        "void use(float* a, double* b, int* c) { launch(a); launch(b); launch(c); }",
        MOVED,
    ),
    "a plain function that is the first to use a device function": (
        "template <class T> __host__ __device__ __noinline__ T twice(T value) { return value + value; }\n"
        "inline double plain() { return twice(1.0); }",
        "__global__ void use(float* a, double* b, int* c) { *a = twice(*a); *b = twice(*b); *c = twice(*c); }",
        MOVED,
    ),
    "a plain function that is the first to use a string": (
        'template <class T> __host__ __device__ void say(T) { printf("from the " "header\\n"); }\n'
        "inline void plain() { say(1); }",
        '__global__ void use() { printf("from the source"); say(1); }',
        MOVED,
    ),
    "through a plain function": (
        "inline void plain(double* out) { launch(out); }",
        "void use(double* out) { plain(out); }",
        MISSING,
    ),
    "by a function that nothing calls": ("inline void unused(char* out) { launch(out); }", "", MISSING),
    "by its address": (
        "struct Table { const void* entry() { return (const void*)set_one<unsigned>; } };",
        "const void* use() { return Table{}.entry(); }",
        MISSING,
    ),
    "a device function that is marked only where it is declared": (
        "struct Value { __host__ __device__ int get(); };\n#pragma nv_diag_suppress 20040\n"
        "inline int Value::get() { return 5; }",
        "__global__ void use(int* out) { *out = Value{}.get(); }",
        "device code calls a function that was emptied",
    ),
    "a warning in the header": (
        "template <class T> int warns() { int unused; return 0; }",
        "int use() { return warns<int>(); }",
        "a message names a header of torch",
    ),
}


def write(build: Build, header: str, source: str) -> None:
    build.write("site/torch/include/all.h", f"{HEADER}{header}\n")
    build.write("a.cu", f"#include <all.h>\n{source}\n")


def doubts_of_a_right_compile(build: Build, *flags: str) -> list[str]:
    said = build.compile(*ARGUMENTS, *flags)
    doubts, made = [event["doubt"] for event in build.events("shortcut")], build.take("a.o")
    build.config["shortcuts"] = False
    assert build.compile(*ARGUMENTS, *flags) == said
    assert build.events("shortcut") == []
    assert build.take("a.o") == made
    build.config["shortcuts"] = True
    return doubts


@pytest.fixture(autouse=True)
def one_arch(build: Build) -> None:
    build.config["archs"] = [{"target": "80", "ptx": True}]


@pytest.mark.parametrize("case", SHORTENED)
def test_the_shortened_text_gives_the_same_object(build: Build, case: str) -> None:
    write(build, *SHORTENED[case])
    assert doubts_of_a_right_compile(build) == [""]


@pytest.mark.parametrize("case", DOUBTED)
def test_a_doubt_leads_to_the_plain_steps(build: Build, case: str) -> None:
    header, source, doubt = DOUBTED[case]
    write(build, header, source)
    assert doubts_of_a_right_compile(build) == [doubt]


def test_a_doubted_file_is_not_tried_again(build: Build) -> None:
    header, source, _ = DOUBTED["through a plain function"]
    build.config["archs"] = [{"target": "80"}, {"target": "90"}]
    for edit, host_passes in (("", 2), ("int more;", 1)):
        write(build, header, source + edit)
        build.compile(*ARGUMENTS)
        assert [event["step"] for event in build.events("step")].count("gcc") == host_passes


def test_the_sources_own_warning_and_line_numbers_stay(build: Build) -> None:
    write(build, "", "__global__ void use(int* out) { int unused; *out = 1; }")
    assert doubts_of_a_right_compile(build, "-lineinfo") == [""]


@pytest.mark.parametrize(
    ("header", "flags"),
    [
        ("template <class T> __device__ T counter;\ninline void* address() { return &counter<int>; }", []),
        ("", ["-g"]),
        ("", ["-G"]),
    ],
)
def test_what_cannot_be_proved_is_not_shortened(build: Build, header: str, flags: list[str]) -> None:
    write(build, header, "void use(int* out) { launch(out); }")
    assert doubts_of_a_right_compile(build, *flags) == []


def test_an_error_is_that_of_the_plain_step(build: Build) -> None:
    write(build, "", "#ifdef __CUDA_ARCH__\nint wrong = nonsense;\n#endif")
    said = build.compile(*ARGUMENTS, fails=True)
    build.config["shortcuts"] = False
    assert build.compile(*ARGUMENTS, fails=True) == said
    assert said.count('"nonsense" is undefined') == 1


def test_the_dependency_file_names_the_header(build: Build) -> None:
    write(build, "", "void use(int* out) { launch(out); }")
    assert doubts_of_a_right_compile(build, "-MD", "-MF", "a.d") == [""]
    assert b"site/torch/include/all.h" in build.take("a.d")
