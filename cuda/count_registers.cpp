// Asks the toolkit's assembler how many registers each kernel needs. That takes no GPU.
#include "cuda/gpu.h"
#include "cuda/gpu_code.h"
#include "cuda/toolkit.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <fstream>

namespace gridlens::gpu {
namespace {

/// What `ptxas -v` says; empty if it fails, as it does for a GPU that its toolkit does not know.
std::string assemble_verbosely(const std::string& ptxas, const std::string& ptx, Architecture architecture) {
    constexpr unsigned most_seconds = 20;
    llvm::SmallString<128> input, log;
    if (llvm::sys::fs::createTemporaryFile("gridlens", "ptx", input)) return "";
    const llvm::FileRemover input_remover(input);
    if (llvm::sys::fs::createTemporaryFile("gridlens", "log", log)) return "";
    const llvm::FileRemover log_remover(log);
    std::ofstream(input.c_str()) << ptx;
    const std::string target = fmt::format("-arch=sm_{}", architecture.number);
    const int status = llvm::sys::ExecuteAndWait(ptxas, {ptxas, "-v", target, "-o", "/dev/null", input}, std::nullopt,
                                                 {llvm::StringRef(), log.str(), log.str()}, most_seconds);
    const auto said = llvm::MemoryBuffer::getFile(log);
    return status == 0 && said ? (*said)->getBuffer().str() : "";
}

} // namespace

std::vector<std::uint32_t> count_registers(const DeviceCode& code, Architecture architecture) {
    const std::string ptxas = find_ptxas();
    if (ptxas.empty()) return {};
    std::string log;
    try {
        log = assemble_verbosely(ptxas, compile_for_gpu(code, Checks::None)->ptx, architecture);
    } catch (const std::runtime_error&) {
        return {}; // A program can suit the simulator alone.
    }
    std::vector<std::uint32_t> registers(code.module.kernels.size());
    for (std::size_t kernel = 0; kernel < registers.size(); ++kernel) {
        const std::string heading = fmt::format("Compiling entry function '{}'", gpu_symbols::entry(kernel, false));
        llvm::StringRef(log).split(heading).second.split("Used ").second.consumeInteger(10, registers[kernel]);
    }
    return registers;
}

} // namespace gridlens::gpu
