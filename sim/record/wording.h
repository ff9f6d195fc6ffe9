// Phrases that the findings about kernels share.
#pragma once

#include "sim/describe/summary.h"
#include "sim/record/invalid_accesses.h"
#include "sim/text/words.h"

namespace gridlens::record {

/// "1 thread", "1,024 threads"
std::string threads_text(std::uint64_t count);
std::string blocks_text(std::uint64_t count);
std::string elements_text(std::uint64_t count);
std::string bytes_text(std::uint64_t count);

/// The pattern that suits what the site does to memory.
const char* by_access(const Site& site, const char* read, const char* write, const char* atomic);
/// "Block 2, thread 3 reads a[4]"
std::string access_clause(const Launch& launch, ThreadId thread, const Site& site, const std::string& place);
/// "Block 2, thread 3", to open a sentence. Other languages word it unlike a heading.
std::string subject_thread_name(const Launch& launch, ThreadId thread);
/// "block 2, thread 3", for the middle of a sentence.
std::string lower_thread_name(const Launch& launch, ThreadId thread);
/// The buffer's description, without its values; a stand-in if the launch has too many buffers to list.
Buffer buffer_of(const Launch& launch, const Region& region);

/// "a[4]", or just the name of a variable that is no array.
std::string place_name(const Buffer& buffer, const Region& region, std::int64_t element);

Finding finding_about(const LaunchSetting& setting, FindingKind kind, Severity severity, Location where,
                      const Culprits& threads);
Finding failed_assert(const LaunchSetting& setting, const Launch& launch, std::uint32_t site,
                      std::string_view condition, const Culprits& threads);

/// The whole elements of a buffer that ranges of its allocation's bytes reach into.
std::vector<Range> elements_in(const std::vector<Range>& bytes, const Region& region);

} // namespace gridlens::record
