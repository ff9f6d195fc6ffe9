// cuRAND's host functions. The numbers are made on the host, in NVIDIA's order, and copied to the device.
#include "sim/headers/curand.h"
#include "sim/runtime/library_call.h"
#include "sim/runtime/xorwow_jumps.h"

#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

using namespace gridlens;
using namespace gridlens::runtime;

/// Its sequences take turns, each giving one number, or one pair of normal ones.
struct curandGenerator_st {
    static constexpr std::uint64_t sequence_count = 4096;

    bool is_on_host = false;
    cudaStream_t stream = nullptr;
    std::uint64_t seed = 0, turns = 0;
    std::vector<__gridlens_random::__xorwow> sequences; ///< Empty until needed, and after a new seed or offset.

    __gridlens_random::__xorwow& take_turn() {
        if (sequences.empty()) start();
        return sequences[turns++ % sequence_count];
    }

private:
    void start() {
        using namespace __gridlens_random;
        __xorwow state = __seeded(seed);
        state.__words = __jump(state.__words, xorwow_jumps()[0], turns / sequence_count);
        state.__counter += __counter_step * static_cast<unsigned>(turns / sequence_count);
        for (std::uint64_t sequence = 0; sequence < sequence_count; ++sequence) {
            sequences.push_back(state);
            if (sequence < turns % sequence_count) __next(sequences.back());
            state.__words = __jump(state.__words, xorwow_jumps()[1], 1);
        }
    }
};

namespace {

using RandomGenerator = std::shared_ptr<curandGenerator_st>;
using RandomState = __gridlens_random::__xorwow;

std::map<curandGenerator_t, RandomGenerator>& random_generators() {
    static auto& all = *new std::map<curandGenerator_t, RandomGenerator>; // The program's destructors may come later.
    return all;
}

const char* random_status_name(int status) {
    switch (status) {
    case CURAND_STATUS_NOT_INITIALIZED:
        return "CURAND_STATUS_NOT_INITIALIZED";
    case CURAND_STATUS_TYPE_ERROR:
        return "CURAND_STATUS_TYPE_ERROR";
    case CURAND_STATUS_OUT_OF_RANGE:
        return "CURAND_STATUS_OUT_OF_RANGE";
    case CURAND_STATUS_LENGTH_NOT_MULTIPLE:
        return "CURAND_STATUS_LENGTH_NOT_MULTIPLE";
    default:
        return "CURAND_STATUS_LAUNCH_FAILURE";
    }
}

curandStatus_t random_call(const char* name, const std::function<void(Runtime&)>& body) {
    return static_cast<curandStatus_t>(serve_library(name, {CURAND_STATUS_LAUNCH_FAILURE, random_status_name}, body));
}

RandomGenerator generator_of(curandGenerator_t handle) {
    const auto found = random_generators().find(handle);
    if (found != random_generators().end()) return found->second;
    throw LibraryFailure{
        CURAND_STATUS_NOT_INITIALIZED,
        tr("The generator was never created, or has been destroyed. Call curandCreateGenerator first.")};
}

curandStatus_t create_generator(const char* name, curandGenerator_t* handle, curandRngType_t type, bool is_on_host) {
    return random_call(name, [&](Runtime&) {
        if (type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW)
            throw LibraryFailure{CURAND_STATUS_TYPE_ERROR, tr("gridlens has only CURAND_RNG_PSEUDO_DEFAULT.")};
        const auto generator = std::make_shared<curandGenerator_st>();
        generator->is_on_host = is_on_host;
        answer(handle) = generator.get();
        random_generators()[generator.get()] = generator;
    });
}

/// `draw` makes an array of one or two numbers from a sequence.
template <class Number, class Draw>
curandStatus_t generate_numbers(const char* name, curandGenerator_t handle, Number* output, std::size_t count,
                                Draw draw) {
    return random_call(name, [&](Runtime& runtime) {
        const RandomGenerator generator = generator_of(handle);
        constexpr std::size_t at_a_time = std::tuple_size_v<std::invoke_result_t<Draw, RandomState&>>;
        if (count % at_a_time != 0) {
            throw LibraryFailure{CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                                 tr("Normal numbers are made in pairs. Ask for an even count.")};
        }
        const auto fill = [=](Number* numbers) {
            for (std::size_t done = 0; done < count; done += at_a_time)
                std::ranges::copy(draw(generator->take_turn()), numbers + done);
        };
        if (generator->is_on_host) return fill(output);
        const DeviceOperand place(runtime, output, 1, sizeof(Number), {count},
                                  tr_later("The count is in numbers, not bytes."));
        runtime.submit(generator->stream, {.run = [=](Runtime& later, Effects& effects) {
                           std::vector<Number> numbers(count);
                           fill(numbers.data());
                           place.write(later, effects, numbers.data());
                       }});
    });
}

float draw_uniform_float(RandomState& state) {
    return __gridlens_random::__uniform(__gridlens_random::__next(state));
}

double draw_uniform_double(RandomState& state) {
    const unsigned low = __gridlens_random::__next(state);
    return __gridlens_random::__uniform(low, __gridlens_random::__next(state));
}

template <class Number>
curandStatus_t generate_normal(const char* name, curandGenerator_t handle, Number* output, std::size_t count,
                               Number mean, Number deviation, bool exponentiated) {
    return generate_numbers(name, handle, output, count, [=](RandomState& state) {
        Number radius = 0, angle = 0;
        if constexpr (std::is_same_v<Number, float>) {
            radius = std::sqrt(-2 * std::log(draw_uniform_float(state)));
            angle = __gridlens_random::__angle(__gridlens_random::__next(state));
        } else {
            radius = std::sqrt(-2 * std::log(draw_uniform_double(state)));
            angle = 2 * std::numbers::pi * draw_uniform_double(state);
        }
        std::array pair{radius * std::sin(angle), radius * std::cos(angle)};
        for (Number& number : pair) {
            number = std::fma(number, deviation, mean);
            if (exponentiated) number = std::exp(number);
        }
        return pair;
    });
}

} // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
    return create_generator(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
    return create_generator(__func__, generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    return random_call(__func__, [&](Runtime&) { random_generators().erase(generator_of(generator).get()); });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    return random_call(__func__, [&](Runtime&) { generator_of(generator)->stream = stream; });
}

// A new seed keeps the place in the sequences.
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
    return random_call(__func__, [&](Runtime&) {
        if (std::exchange(generator_of(generator)->seed, seed) != seed) generator->sequences.clear();
    });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    return random_call(__func__, [&](Runtime&) {
        generator_of(generator)->turns = offset;
        generator->sequences.clear();
    });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order) {
    return random_call(__func__, [&](Runtime&) {
        generator_of(generator);
        if (order != CURAND_ORDERING_PSEUDO_BEST && order != CURAND_ORDERING_PSEUDO_DEFAULT &&
            order != CURAND_ORDERING_PSEUDO_LEGACY)
            throw LibraryFailure{CURAND_STATUS_OUT_OF_RANGE, tr("gridlens has only the default ordering.")};
    });
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
    return random_call(__func__, [&](Runtime&) { generator_of(generator); });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) {
    return generate_numbers(__func__, generator, output, count,
                            [](RandomState& state) { return std::array{__gridlens_random::__next(state)}; });
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
    return generate_numbers(__func__, generator, output, count,
                            [](RandomState& state) { return std::array{draw_uniform_float(state)}; });
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output, size_t count) {
    return generate_numbers(__func__, generator, output, count,
                            [](RandomState& state) { return std::array{draw_uniform_double(state)}; });
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                    float stddev) {
    return generate_normal(__func__, generator, output, count, mean, stddev, false);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                          double stddev) {
    return generate_normal(__func__, generator, output, count, mean, stddev, false);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                       float stddev) {
    return generate_normal(__func__, generator, output, count, mean, stddev, true);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                             double stddev) {
    return generate_normal(__func__, generator, output, count, mean, stddev, true);
}
