/* Declaring benchmarks in C++17: typed buffers, and lambdas to launch and to check. All of it
 * forwards to bench.h. See docs/library.md. */
#ifndef WARPGAUGE_BENCH_HPP
#define WARPGAUGE_BENCH_HPP

#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <warpgauge/bench.h>
#include <warpgauge/kernel.h>

namespace warpgauge
{

/* WG_NO_TYPE for a type such as a struct, whose buffers the harness takes for bytes. Specialize it
 * to give __half the type WG_HALF. */
template <class T>
inline constexpr wg_type type_of = std::is_same_v<T, float>        ? WG_FLOAT
                                   : std::is_same_v<T, double>     ? WG_DOUBLE
                                   : std::is_same_v<T, wg_int128>  ? WG_INT128
                                   : std::is_same_v<T, wg_uint128> ? WG_UINT128
                                   : !std::is_integral_v<T> || sizeof(T) > 8
                                       ? WG_NO_TYPE
                                       : static_cast<wg_type>((std::is_signed_v<T> ? WG_INT8
                                                                                   : WG_UINT8) +
                                                              (sizeof(T) == 8 ? 3 : sizeof(T) / 2));

/* For an input whose values are spread over [min, max]. */
inline wg_data between(double min, double max)
{
    wg_data data{};
    data.has_range = true;
    data.min = min;
    data.max = max;
    return data;
}

/* What a launch enqueues on. It converts to wg_stream, cudaStream_t and hipStream_t. */
struct stream {
    wg_stream handle;

    template <class Handle>
    operator Handle *() const
    {
        return static_cast<Handle *>(handle);
    }
};

/* Device memory that the case owns. Copies are cheap, and refer to the same memory. While cases are
 * planned there is no device, and data() is null. */
template <class T>
class buffer
{
  public:
    using value_type = std::remove_const_t<T>;
    static_assert(std::is_trivially_copyable_v<value_type> && !std::is_same_v<value_type, bool>,
                  "a buffer holds plain data; for bool, use uint8_t");

    buffer(wg_case *c, T *data, uint64_t size, std::vector<value_type> *copy = nullptr)
        : case_(c), data_(data), size_(size), copy_(copy)
    {
    }

    T *data() const
    {
        return data_;
    }

    uint64_t size() const
    {
        return size_;
    }

    std::vector<value_type> to_host() const
    {
        std::vector<value_type> items(size_);
        wg_copy(case_, items.data(), data_, size_ * sizeof(T));
        return items;
    }

    /* An input's item, for a reference. The first call copies the whole input to the host. */
    const value_type &operator[](uint64_t index) const
    {
        static_assert(std::is_const_v<T>, "an output changes: read it with to_host()");
        if (copy_->empty())
            *copy_ = to_host();
        return copy_->at(index);
    }

    void copy_from(const buffer<const value_type> &other) const
    {
        if (other.size() == size_)
            wg_copy(case_, data_, other.data(), size_ * sizeof(T));
        else
            wg_refuse(case_, "copy_from needs two buffers of one size");
    }

    void fill(const value_type &value) const
    {
        const std::vector<value_type> items(data_ ? size_ : 0, value);
        wg_copy(case_, data_, items.data(), items.size() * sizeof(T));
    }

  private:
    wg_case *case_;
    T *data_;
    uint64_t size_;
    std::vector<value_type> *copy_; /* of an input; the state owns it */
};

namespace detail
{

template <class T>
inline constexpr wg_type stored_type = type_of<T> == WG_NO_TYPE ? WG_UINT8 : type_of<T>;

template <class T>
uint64_t stored_count(wg_case *c, uint64_t count)
{
    return wg_multiply(c, count, type_of<T> == WG_NO_TYPE ? sizeof(T) : 1);
}

template <class T, class Make>
std::vector<T> tabulate(uint64_t count, Make &make)
{
    std::vector<T> items;
    items.reserve(count);
    for (uint64_t i = 0; i < count; ++i)
        items.push_back(static_cast<T>(make(i)));
    return items;
}

inline wg_error error_of(wg_error error)
{
    return error;
}

#if defined(WG_RUNTIME_CUDA)
inline wg_error error_of(cudaError_t error)
{
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

inline wg_error last_error()
{
    return error_of(cudaGetLastError());
}
#elif defined(WG_RUNTIME_HIP)
inline wg_error error_of(hipError_t error)
{
    return error == hipSuccess ? nullptr : hipGetErrorString(error);
}

inline wg_error last_error()
{
    return error_of(hipGetLastError());
}
#else
inline wg_error last_error()
{
    return nullptr;
}
#endif

/* <<<...>>> returns nothing, and leaves its error with the runtime. */
template <class Launch, class... Args>
wg_error error_of_call(Launch &launch, Args... args)
{
    if constexpr (std::is_void_v<decltype(launch(args...))>) {
        launch(args...);
        return last_error();
    } else {
        return error_of(launch(args...));
    }
}

/* No exception may pass through the harness, which is C. */
template <class Body>
void guard(wg_case *c, void (*report)(wg_case *, const char *, ...), const Body &body)
{
#if defined(__cpp_exceptions)
    try {
        body();
    } catch (const std::exception &error) {
        report(c, "exception: %s", error.what());
    } catch (...) {
        report(c, "an exception that is no std::exception");
    }
#else
    (void)c;
    (void)report;
    body();
#endif
}

} // namespace detail

/* One case. A benchmark's body gets it, asks for buffers, and says how to launch and to check. The
 * body returns before any of that runs, so its lambdas must capture by value; only the state itself
 * may be captured by reference. It converts to wg_case *, for the rest of bench.h. */
class state
{
  public:
    explicit state(wg_case *c) : case_(c)
    {
    }
    state(const state &) = delete;
    state &operator=(const state &) = delete;

    operator wg_case *() const
    {
        return case_;
    }

    uint64_t get_count(const char *axis) const
    {
        return wg_axis_count(case_, axis);
    }

    double get_float(const char *axis) const
    {
        return wg_axis_float(case_, axis);
    }

    std::string get_string(const char *axis) const
    {
        return wg_axis_string(case_, axis);
    }

    /* Calls body(T{}) with the case's type on an axis of these types. */
    template <class... Types, class Body>
    void with_type(const char *axis, Body &&body)
    {
        const wg_type type = wg_axis_type(case_, axis);
        if (!((type == type_of<Types> && (body(Types{}), true)) || ...))
            wg_refuse(case_, "with_type lacks %s, which the axis %s has", wg_type_name(type), axis);
    }

    /* Generated from the seed, or read from a file of --input. */
    template <class T>
    buffer<const T> input(const std::string &name, uint64_t count, const wg_data &data = {})
    {
        if (type_of<T> == WG_NO_TYPE && data.has_range)
            wg_refuse(case_, "%s holds structs, which have no range: give a lambda for its items",
                      name.c_str());
        const void *items = wg_input(case_, keep(name, count), detail::stored_type<T>,
                                     detail::stored_count<T>(case_, count), data);
        const auto copy = std::make_shared<std::vector<T>>();
        host_copies_.push_back(copy);
        return {case_, static_cast<const T *>(items), count, copy.get()};
    }

    /* The same, but item i is make(i), which runs on the host. */
    template <class T, class Make, class = std::invoke_result_t<Make &, uint64_t>>
    buffer<const T> input(const std::string &name, uint64_t count, Make make)
    {
        const buffer<const T> made = input<T>(name, count);
        uint64_t count_of_file = 0;
        if (made.data() && !wg_count_of_file(case_, name.c_str(), &count_of_file)) {
            const std::vector<T> items = detail::tabulate<T>(count, make);
            wg_copy(case_, const_cast<T *>(made.data()), items.data(), count * sizeof(T));
        }
        return made;
    }

    template <class T>
    buffer<T> output(const std::string &name, uint64_t count)
    {
        void *items = wg_output(case_, keep(name, count), detail::stored_type<T>,
                                detail::stored_count<T>(case_, count));
        return {case_, static_cast<T *>(items), count};
    }

    /* body(stream) enqueues the work. It returns nothing, a wg_error, or the runtime's error. */
    template <class Body>
    void launch(Body body)
    {
        launch("native", std::move(body));
    }

    template <class Body>
    void launch(const std::string &impl, Body body)
    {
        launch(impl, 0, [body = std::move(body)](stream on, void *) mutable { return body(on); });
    }

    /* body(stream, scratch) gets that much temporary device memory. */
    template <class Body>
    void launch(const std::string &impl, uint64_t scratch_bytes, Body body)
    {
        launches_[impl] = {scratch_bytes, [body = std::move(body)](const wg_call *call) mutable {
                               return detail::error_of_call(body, stream{call->stream},
                                                            call->scratch);
                           }};
    }

    /* Untimed, before every launch: restores what a kernel changes in place, or adds to. */
    void reset(std::function<void()> body)
    {
        resets_.push_back(std::move(body));
    }

    /* body() returns whether the outputs are right; or it returns nothing, and calls fail. */
    template <class Body>
    void check(Body body)
    {
        if constexpr (std::is_void_v<decltype(body())>)
            checks_.emplace_back(std::move(body));
        else
            checks_.emplace_back([this, body = std::move(body)]() mutable {
                if (!body())
                    fail("its check returned false");
            });
    }

    /* reference(i) returns what item i of the output should be; or reference() returns all, as a
     * std::vector. It runs once for all of the case's rows. The tolerance is {relative, absolute}.
     */
    template <class T, class Reference>
    void expect(buffer<T> output, Reference reference, wg_tolerance tolerance = {})
    {
        if constexpr (std::is_invocable_v<Reference &, uint64_t>) {
            using item = std::decay_t<std::invoke_result_t<Reference &, uint64_t>>;
            using stored = std::conditional_t<std::is_same_v<item, bool>, uint8_t, item>;
            expect_all(
                output,
                [count = output.size(), reference = std::move(reference)]() mutable {
                    return detail::tabulate<stored>(count, reference);
                },
                tolerance);
        } else {
            expect_all(output, std::move(reference), tolerance);
        }
    }

    /* The work of one launch. The items default to those of the first buffer, and the bytes to the
     * size of all. */
    void set_items(uint64_t items)
    {
        wg_set_items(case_, items);
        has_items_ = true;
    }

    void set_bytes(uint64_t bytes) const
    {
        wg_set_bytes(case_, bytes);
    }

    template <class Number>
    void set_rate(const std::string &name, Number amount) const
    {
        wg_set_rate(case_, name.c_str(), static_cast<double>(amount));
    }

    template <class Number>
    void set_counter(const std::string &name, Number value,
                     wg_direction direction = WG_NO_DIRECTION) const
    {
        wg_set_counter(case_, name.c_str(), static_cast<double>(value), direction);
    }

    void skip(const std::string &reason) const
    {
        wg_skip(case_, "%s", reason.c_str());
    }

    void fail(const std::string &reason) const
    {
        wg_fail(case_, "%s", reason.c_str());
    }

  private:
    friend class benchmark;

    struct launcher {
        uint64_t scratch_bytes;
        std::function<wg_error(const wg_call *)> call;
    };

    template <class T, class Reference>
    void expect_all(buffer<T> output, Reference reference, wg_tolerance tolerance)
    {
        using items = std::decay_t<decltype(reference())>;
        using item = typename items::value_type;
        static_assert(std::is_same_v<item, T> ||
                          (type_of<item> != WG_NO_TYPE && type_of<T> != WG_NO_TYPE),
                      "the reference must hold numbers, or the output's own type");
        if (type_of<T> == WG_NO_TYPE && (tolerance.relative != 0 || tolerance.absolute != 0))
            wg_refuse(case_, "a tolerance needs an output of numbers");
        check([c = case_, output, reference = std::move(reference), tolerance,
               expected = std::optional<items>()]() mutable {
            if (!expected)
                expected.emplace(reference());
            wg_expect(c, output.data(), expected->data(), detail::stored_type<item>,
                      detail::stored_count<item>(c, expected->size()), tolerance);
        });
    }

    /* The harness holds on to a buffer's name. */
    const char *keep(const std::string &name, uint64_t count)
    {
        if (!has_items_)
            set_items(count);
        return names_.emplace_back(name).c_str();
    }

    wg_case *case_;
    bool has_items_ = false;
    std::deque<std::string> names_;
    std::vector<std::shared_ptr<void>> host_copies_;
    std::map<std::string, launcher, std::less<>> launches_;
    std::vector<std::function<void()>> resets_, checks_;
};

/* A benchmark's axes and implementations. Values are written as for --axis. */
class benchmark
{
  public:
    benchmark(std::string name, std::function<void(state &)> body)
        : name_(std::move(name)), body_(std::move(body))
    {
    }
    benchmark(const benchmark &) = delete;
    benchmark &operator=(const benchmark &) = delete;

    /* Counts whose powers of two read "1 << 16". `emulated` replaces them on the emulator. */
    benchmark &size_axis(const std::string &name, const std::string &values,
                         const std::string &emulated = "")
    {
        return axis(name, WG_AXIS_SIZE, values, emulated);
    }

    benchmark &count_axis(const std::string &name, const std::string &values,
                          const std::string &emulated = "")
    {
        return axis(name, WG_AXIS_COUNT, values, emulated);
    }

    benchmark &float_axis(const std::string &name, const std::string &values)
    {
        return axis(name, WG_AXIS_FLOAT, values, "");
    }

    benchmark &string_axis(const std::string &name, const std::string &values)
    {
        return axis(name, WG_AXIS_STRING, values, "");
    }

    /* For state::with_type. */
    template <class... Types>
    benchmark &type_axis(const std::string &name)
    {
        static_assert(sizeof...(Types) > 0 && ((type_of<Types> != WG_NO_TYPE) && ...),
                      "an axis takes the types of wg_type");
        static const char *const words[] = {wg_type_name(type_of<Types>)..., nullptr};
        std::string values = words[0];
        for (size_t i = 1; words[i]; ++i)
            values.append(",").append(words[i]);
        axis(name, WG_AXIS_TYPE, values, "");
        axes_.back().choices = words;
        return *this;
    }

    /* Any axis of bench.h. What it points to must last. */
    benchmark &axis(const wg_axis &declared)
    {
        axes_.push_back(declared);
        return *this;
    }

    /* The axis that was added last takes its values in step with this earlier one. */
    benchmark &zipped_with(const std::string &earlier)
    {
        if (!axes_.empty())
            axes_.back().zipped_with = keep(earlier);
        return *this;
    }

    /* Names a launch of the body's. Without any `impl`, there is one named "native". */
    benchmark &impl(const std::string &name)
    {
        return add_row(name, WG_ROLE_NATIVE);
    }

    /* One that the others get a speed-up over. */
    benchmark &baseline(const std::string &name)
    {
        return add_row(name, WG_ROLE_BASELINE);
    }

  private:
    friend class program;

    const char *keep(const std::string &text)
    {
        return texts_.emplace_back(text).c_str();
    }

    benchmark &axis(const std::string &name, wg_axis_kind kind, const std::string &values,
                    const std::string &emulated)
    {
        wg_axis declared{};
        declared.name = keep(name);
        declared.kind = kind;
        declared.defaults = keep(values);
        declared.emulated_defaults = emulated.empty() ? nullptr : keep(emulated);
        return axis(declared);
    }

    benchmark &add_row(const std::string &name, wg_role role)
    {
        wg_impl row{};
        row.policy = row.name = keep(name);
        row.role = role;
        row.scratch_bytes = scratch_bytes;
        row.launch = launch;
        const auto place = role == WG_ROLE_NATIVE ? rows_.begin() + native_count_++ : rows_.end();
        rows_.insert(place, row);
        return *this;
    }

    /* The lists are copied to `axes` and `rows`, to get their ends. */
    wg_benchmark declare(std::vector<wg_axis> &axes, std::vector<wg_impl> &rows)
    {
        if (native_count_ == 0)
            impl("native");
        (axes = axes_).emplace_back();
        (rows = rows_).emplace_back();
        return {name_.c_str(), axes.data(), nullptr,  sizeof(arguments), setup,
                reset,         check,       teardown, rows.data(),       this};
    }

    struct arguments {
        state *of_case;
    };

    static state &state_in(const void *args)
    {
        return *static_cast<const arguments *>(args)->of_case;
    }

    bool has_row(const std::string &name) const
    {
        for (const wg_impl &row : rows_)
            if (name == row.name)
                return true;
        return false;
    }

    static void setup(wg_case *c, void *args)
    {
        const auto &self = *static_cast<const benchmark *>(wg_case_context(c));
        detail::guard(c, wg_refuse, [&] {
            state &s = *(static_cast<arguments *>(args)->of_case = new state(c));
            self.body_(s);
            for (const auto &entry : s.launches_)
                if (!self.has_row(entry.first))
                    wg_refuse(c, "the launch '%s' needs an impl() or a baseline() of that name",
                              entry.first.c_str());
            if (s.launches_.empty() && wg_device_ok(c, nullptr))
                wg_refuse(c, "the benchmark calls neither launch() nor skip()");
            if (s.checks_.empty())
                wg_leave_unchecked(c);
            if (s.resets_.empty())
                wg_leave_out_reset(c);
        });
    }

    static void teardown(void *args)
    {
        delete static_cast<arguments *>(args)->of_case;
    }

    static state::launcher *launcher_of(const wg_call *call)
    {
        auto &all = state_in(call->args).launches_;
        const auto found = all.find(static_cast<const char *>(call->policy));
        return found == all.end() ? nullptr : &found->second;
    }

    static uint64_t scratch_bytes(const wg_call *call)
    {
        const state::launcher *found = launcher_of(call);
        return found ? found->scratch_bytes : 0;
    }

    static wg_error launch(const wg_call *call)
    {
        const state::launcher *found = launcher_of(call);
        if (!found)
            return WG_UNSUPPORTED("no launch for this case");
        wg_error error = nullptr;
        wg_first_launch_error() = nullptr;
        detail::guard(state_in(call->args), wg_fail, [&] { error = found->call(call); });
        return error ? error : wg_first_launch_error();
    }

    static void run_each(wg_case *c, const std::vector<std::function<void()>> &bodies)
    {
        for (const auto &body : bodies)
            detail::guard(c, wg_fail, body);
    }

    static void reset(wg_case *c, const void *args)
    {
        run_each(c, state_in(args).resets_);
    }

    static void check(wg_case *c, const void *args)
    {
        run_each(c, state_in(args).checks_);
    }

    std::string name_;
    std::function<void(state &)> body_;
    std::deque<std::string> texts_;
    std::vector<wg_axis> axes_;
    std::vector<wg_impl> rows_; /* the native ones first */
    std::ptrdiff_t native_count_ = 0;
};

class program
{
  public:
    /* body(state &) sets up a case. With types, it is body(state &, T{}), and the axis `input_type`
     * chooses T. */
    template <class... Types, class Body>
    benchmark &add(const std::string &name, Body body)
    {
        if constexpr (sizeof...(Types) == 0) {
            return benchmarks_.emplace_back(name, std::move(body));
        } else {
            benchmark &added = add(name, [body = std::move(body)](state &s) mutable {
                s.with_type<Types...>("input_type", [&](auto zero) { body(s, zero); });
            });
            return added.type_axis<Types...>("input_type");
        }
    }

    /* The whole of main. Returns its exit status. */
    int run(int argc, char **argv)
    {
        std::deque<std::vector<wg_axis>> axes;
        std::deque<std::vector<wg_impl>> rows;
        std::vector<wg_benchmark> declared;
        declared.reserve(benchmarks_.size());
        for (benchmark &each : benchmarks_)
            declared.push_back(each.declare(axes.emplace_back(), rows.emplace_back()));
        return wg_main_with_benchmarks(declared.data(), declared.size(), argc, argv);
    }

  private:
    std::deque<benchmark> benchmarks_;
};

} // namespace warpgauge

#endif
