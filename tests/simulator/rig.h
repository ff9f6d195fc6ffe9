// Compiles kernels once and launches them many times on the simulator, in this process.
#pragma once

#include "sim/compile/instrument/prepare.h"
#include "sim/cpu/engine/simulator_code.h"

namespace gridlens::testing {

using Numbers = std::vector<int>;

struct Launched {
    LaunchOutcome outcome;
    Numbers in, out;

    const EngineUsed& engine() const { return outcome.launch.engine; }
};

/// Every kernel has the parameters `(int* in, int* out, int n)`.
class Rig {
public:
    /// Throws if the source does not compile.
    explicit Rig(const std::string& source);

    Launched launch(const std::string& kernel, Dim3 grid, Dim3 block, Numbers in, Numbers out, int n,
                    const Request& request) const;
    const Program& program() const { return translation_.program; }

    /// Launches that share a simulator and its two buffers, as those of one program do.
    class Session {
    public:
        /// Only a request's checks are fixed when the simulator is made.
        explicit Session(const Rig& rig, Checks checks = Checks::All);
        /// How many numbers at the start of each buffer count as set, before each launch.
        std::uint64_t set_numbers = 1U << 30;
        /// The buffers keep the lengths that the first launch gave them.
        Launched launch(const std::string& kernel, Dim3 grid, Dim3 block, Numbers in, Numbers out, int n,
                        const Request& request);

    private:
        const Allocation& upload(Allocation*& buffer, const Numbers& numbers);

        const Program& program_;
        Request request_;
        RunControl control_;
        AllocationTable allocations_;
        std::unique_ptr<Device> device_;
        Allocation *in_ = nullptr, *out_ = nullptr;
    };

private:
    ir::Translation translation_;
    std::shared_ptr<cpu::SimulatorCode> code_;
};

/// The same numbers on every platform, which std::uniform_int_distribution does not promise.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}

    /// Both ends included.
    int between(int low, int high) {
        state_ = state_ * 6364136223846793005 + 1442695040888963407;
        return low + static_cast<int>((state_ >> 33) % static_cast<std::uint64_t>(high - low + 1));
    }
    template <class Value>
    Value one_of(std::initializer_list<Value> values) {
        return values.begin()[between(0, static_cast<int>(values.size()) - 1)];
    }
    Numbers numbers(int count, int low, int high) {
        Numbers made(count);
        for (int& number : made) number = between(low, high);
        return made;
    }

private:
    std::uint64_t state_;
};

} // namespace gridlens::testing
