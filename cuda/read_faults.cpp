// Words a GPU's invalid accesses and failed asserts as the simulator does its own.
#include "cuda/driver.h"
#include "cuda/read_recording.h"
#include "sim/record/wording.h"

#include <algorithm>
#include <utility>

namespace gridlens::gpu {
namespace {

using recording::Fault;
using recording::FaultKind;
using recording::SiteFaults;

std::vector<Fault> listed_faults(const Recorded& recorded) {
    const std::uint64_t count =
        std::min<std::uint64_t>(recorded.counters.faults, recording::listed_faults) + recorded.counters.late_faults;
    std::vector<Fault> faults =
        download(recorded.layout.faults, std::min<std::uint64_t>(count, recording::most_faults));
    std::sort(faults.begin(), faults.end(), [](const Fault& one, const Fault& other) {
        return std::tie(one.thread, one.site, one.offset) < std::tie(other.thread, other.site, other.offset);
    });
    return faults;
}

ThreadId thread_of(const Launch& launch, const Fault& fault) {
    return {fault.thread / launch.block.count(), static_cast<std::uint32_t>(fault.thread % launch.block.count())};
}

record::InvalidAccess access_of(Recorded& recorded, const Fault& fault) {
    return {thread_of(recorded.launch, fault), fault.site, recorded.origins[fault.origin], fault.offset,
            fault.kind == FaultKind::Misaligned};
}

void read_invalid_accesses(Recorded& recorded, const std::vector<Fault>& faults, const std::vector<SiteFaults>& sums,
                           LaunchOutcome& outcome) {
    record::InvalidAccessLog log(recorded.setting);
    std::map<std::size_t, std::uint64_t> latest_thread;      ///< By entry.
    std::map<std::pair<std::uint32_t, bool>, Fault> samples; ///< By site, and by whether it is no plain overrun.
    for (const Fault& fault : faults) {
        if (fault.kind == FaultKind::Assert) continue;
        const record::InvalidAccess access = access_of(recorded, fault);
        const std::size_t entry = log.add(access);
        const auto [latest, is_first] = latest_thread.try_emplace(entry, fault.thread);
        if (std::exchange(latest->second, fault.thread) != fault.thread || is_first)
            log[entry].threads.add(access.thread);
        samples.try_emplace({fault.site, fault.kind != FaultKind::Outside}, fault);
    }
    if (recorded.counters.faults > recording::listed_faults) {
        for (const auto& [entry, thread] : latest_thread) log[entry].threads.count = 0;
        for (const auto& [key, fault] : samples) {
            record::InvalidAccess access = access_of(recorded, fault);
            const SiteFaults& sum = sums[fault.site];
            access.offset = sum.lowest;
            log.add(access);
            access.offset = sum.highest;
            log[log.add(access)].threads.count += sum.threads[key.second ? 1 : 0];
        }
    }
    outcome.findings = log.findings(recorded.launch);
    outcome.error = log.error();
}

void read_asserts(const Recorded& recorded, const std::vector<Fault>& faults, const std::vector<SiteFaults>& sums,
                  const GpuCode& code, LaunchOutcome& outcome) {
    constexpr std::size_t most_text = 1 << 16;
    const Launch& launch = recorded.launch;
    std::map<std::uint32_t, record::Culprits> by_site;
    for (const Fault& fault : faults) {
        if (fault.kind != FaultKind::Assert) continue;
        const ThreadId id = thread_of(launch, fault);
        by_site[fault.site].add(id);
        const AssertText& text = code.asserts.at(fault.site);
        outcome.error = text.line != 0 ? DeviceError::Assert : DeviceError::LaunchFailure;
        if (text.line == 0 || outcome.assert_text.size() >= most_text) continue;
        const Dim3 block = launch.grid.unflatten(id.block), thread = launch.block.unflatten(id.thread);
        outcome.assert_text += fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                                           text.file, text.line, text.function, block.x, block.y, block.z, thread.x,
                                           thread.y, thread.z, text.condition);
    }
    for (auto& [site, threads] : by_site) {
        threads.count = sums[site].threads[1];
        outcome.findings.push_back(
            record::failed_assert(recorded.setting, launch, site, code.asserts.at(site).condition, threads));
    }
}

} // namespace

void read_faults(Recorded& recorded, const GpuCode& code, LaunchOutcome& outcome) {
    if (recorded.counters.faults == 0) return;
    const std::vector<Fault> faults = listed_faults(recorded);
    const std::vector<SiteFaults> sums = download(recorded.layout.site_faults, recorded.setting.program.sites.size());
    read_invalid_accesses(recorded, faults, sums, outcome);
    read_asserts(recorded, faults, sums, code, outcome);
}

} // namespace gridlens::gpu
