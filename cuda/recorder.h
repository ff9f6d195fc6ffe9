// The host's side of recording on a GPU: sizes the recording for a launch, and reads it back.
#pragma once

#include "cuda/loaded_module.h"
#include "cuda/read_recording.h"
#include "sim/record/buffer_use.h"

namespace gridlens::gpu {

class Recorder {
public:
    Recorder(const GpuContext& context, const LoadedModule& module, const GpuCode& code)
        : module_(module), code_(code), lanes_can_wait_(context.architecture() >= 70) {}

    /// Sets up the GPU for the launch, and says whether it needs the kernel's detailed entry.
    bool prepare(const record::LaunchSetting& setting, const record::LaunchMemory& memory, const OriginMap& origins,
                 const record::Picture& picture);
    /// After the kernel has run. Sets the outcome's printed text, findings and error, and completes the picture.
    void read(const record::LaunchSetting& setting, OriginMap& origins, record::Picture& picture,
              std::string_view printed, LaunchOutcome& outcome);
    /// After `read`: what threads did with each of the launch's buffers.
    const std::map<std::uint16_t, record::BufferUse>& uses() const { return buffer_uses_; }
    /// Gives back the large parts of the recording's memory, for a program that needs it.
    void shrink();
    /// The memory that the GPU would have free after `shrink`.
    std::uint64_t room() const;

private:
    void prepare_regions(const record::LaunchMemory& memory, const OriginMap& origins);
    void prepare_picture(const record::LaunchSetting& setting, std::uint64_t room);
    void prepare_detail(const record::LaunchSetting& setting, std::uint64_t room);
    void prepare_faults(const Program& program);
    void read_uses(Recorded& recorded);

    const LoadedModule& module_;
    const GpuCode& code_;
    bool lanes_can_wait_;
    recording::Launch layout_{};
    GpuBuffer regions_, stretches_, counters_, starts_, groups_, strays_, slots_, shapes_, steps_, events_;
    GpuBuffer faults_, site_faults_, scratch_, uses_;
    std::vector<std::uint32_t> use_bits_; ///< By origin.
    std::map<std::uint16_t, record::BufferUse> buffer_uses_;
    bool faults_are_clear_ = false;
};

} // namespace gridlens::gpu
