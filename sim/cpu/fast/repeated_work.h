// Spares most blocks the checks and records of their work.
//
// Blocks mostly make the same accesses, each origin's at one distance from the block before. So the steps of one block
// are kept as a model, and later ones are only compared with them, mostly by the generated code itself. A block's first
// access to an origin gives the distance, and one check then shows that all the model's are valid there. At the first
// difference the steps so far are recorded after all.
#pragma once

#include "sim/cpu/engine/launch_run.h"
#include "sim/cpu/fast/group_record.h"

namespace gridlens::cpu {

class RepeatedWork {
public:
    RepeatedWork(std::size_t origins, GroupShape shape) : shape_(shape), shifts_(origins) {}

    // For GroupContext.
    const AccessStep** expected_step() { return &expected_; }
    const WorkShift* shifts() const { return shifts_.data(); }

    void start_block();
    bool is_following() const { return expected_ != &no_step; }
    bool is_keeping() const { return is_keeping_; }

    /// Whether the access is the model's next, and so is valid and needs no record.
    bool repeats(AccessStep step) {
        if ((expected_->tag & opens_origin) != 0) return repeats_first(step);
        if ((expected_->tag & ~needs_hook) != step.tag) return false;
        step.address -= shifts_[read_work_tag(step.tag).origin].from_model;
        step.tag = expected_->tag;
        if (step != *expected_) return false;
        ++expected_;
        return true;
    }
    /// Adds a valid access to the model in the making.
    void keep(AccessStep step, const Target& target, bool needs_checks);

    /// The block does work that no step stands for. Calls `record` with each step that it has repeated.
    void depart(auto record) {
        is_keeping_ = false;
        const AccessStep* end = std::exchange(expected_, &no_step);
        for (const AccessStep* step = steps_.data(); end != &no_step && step != end; ++step) {
            AccessStep own = *step;
            own.address += shifts_[read_work_tag(own.tag).origin].from_model;
            record(own);
        }
    }

    /// At a block's end: whether it has done just what the model did. If so, sets its shape, and calls `note_read` with
    /// each origin and a sample of the bytes read there.
    bool conclude(const BlockRecorder& recorder, record::Picture::Shape& shape, auto note_read) {
        if (!is_following() || expected_ != &steps_.back() || !std::ranges::equal(recorder.masks(), masks_))
            return false;
        expected_ = &no_step;
        misses_ = 0;
        has_served_ = true;
        shape = model_shape_;
        for (const Reach& reach : reaches_) {
            const std::uint64_t shift = shifts_[reach.origin].from_model;
            const std::int64_t elements = element_at(static_cast<std::int64_t>(shift), reach.element_size);
            shape.write_base += reach.gives_writes ? elements : 0;
            shape.read_base += reach.gives_reads ? elements : 0;
            for (const Range read : reach.read) note_read(reach.origin, read.begin + shift, read.end - read.begin);
        }
        return true;
    }
    /// At the end of a block whose steps were all kept.
    void adopt(const BlockRecorder& recorder, record::Picture::Shape shape);

private:
    /// Bits of a kept step's tag, which send the generated code to the hook.
    static constexpr std::uint64_t opens_origin = std::uint64_t{1} << 63, needs_hook = std::uint64_t{1} << 62;

    /// What the model does with one origin, in bytes from the start of its memory.
    struct Reach {
        std::uint32_t origin = 0, element_size = 1;
        std::uint16_t buffer = no_buffer;
        std::uint64_t room = 0, alignment_mask = 0;
        Range bytes{~std::uint64_t{0}, 0};
        ReadSample sample;
        std::vector<Range> read;
        bool gives_writes = false, gives_reads = false; ///< The threads' elements are here.
    };

    bool repeats_first(const AccessStep& step);

    GroupShape shape_;
    std::vector<AccessStep> steps_; ///< A whole model ends with `no_step`.
    const AccessStep* expected_ = &no_step;
    std::vector<WorkShift> shifts_;
    std::vector<Reach> reaches_;
    std::vector<LaneMask> masks_;
    record::Picture::Shape model_shape_;
    bool has_model_ = false, is_keeping_ = false, has_served_ = true;
    /// A new model is made after so many other blocks in a row. Those at a grid's border should not unseat it.
    std::uint64_t patience_ = 3, misses_ = patience_ - 1;
};

} // namespace gridlens::cpu
