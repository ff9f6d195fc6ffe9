// Blocks filling one SM, and what each resource would allow.
#include "app/scene/cost_view.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

std::string kilobytes_text(std::uint64_t bytes) {
    return bytes < 1024 ? tr("{} bytes", bytes) : tr("{} KB", mean_text(bytes, 1024));
}

Colour resident_colour(const Theme& theme, std::uint32_t block) {
    return block % 2 == 0 ? theme.accent : theme.good;
}

void paint_warp_slots(Canvas& canvas, Rect& flow, const GpuModel& model, const Occupancy& occupancy) {
    constexpr std::uint32_t a_row = 16;
    const Theme& theme = canvas.theme();
    const float pitch = (flow.w + 4) / a_row;
    const auto slots = static_cast<std::uint32_t>(model.warps_an_sm), used = occupancy.blocks * occupancy.warps_a_block;
    Rect row;
    for (std::uint32_t slot = 0; slot < slots; ++slot) {
        if (slot % a_row == 0) row = flow.cut_top(30, 5);
        const Rect box = row.cut_left(pitch - 4, 4);
        if (slot >= used) {
            canvas.fill(box, theme.idle, 4);
            continue;
        }
        const std::uint32_t block = slot / occupancy.warps_a_block;
        const Colour colour = resident_colour(theme, block);
        canvas.fill(box, colour, 4);
        canvas.text(box.centre(), std::to_string(block), small_font, ink_on(colour), Align::Centre);
    }
    canvas.paragraph(
        flow, tr("The SM's {} warp slots, each with the number of its block. Empty slots: {}.", slots, slots - used),
        small_font, theme.muted);
}

struct ResourceUse {
    std::string name, amount;
    std::uint64_t a_block = 0, an_sm = 0;
};

void paint_resource(Canvas& canvas, Rect& flow, const ResourceUse& use, std::uint32_t blocks, std::uint32_t allowed,
                    bool is_limit) {
    const Theme& theme = canvas.theme();
    const Colour ink = is_limit ? theme.warning : theme.muted;
    const float height = canvas.line_height(body_font) + canvas.line_height(small_font);
    Rect row = flow.cut_top(height, is_narrow(flow) ? 0 : 6);
    Rect label = row.cut_left(is_narrow(flow) ? row.w * 0.55F : std::min(row.w * 0.3F, 250.0F), 8);
    canvas.text_in(label.cut_top(label.h / 2), use.name, is_limit ? strong_font : body_font,
                   is_limit ? ink : theme.text);
    canvas.text_in(label, use.amount, small_font, theme.muted);
    canvas.text_in(row.cut_right(canvas.width(tr("room for {} blocks", 1000), small_font), 8),
                   use.a_block == 0 ? tr("no limit")
                                    : trn("room for {} block", "room for {} blocks", allowed, grouped(allowed)),
                   small_font, ink, Align::Right);
    if (is_narrow(flow)) row = flow.cut_top(28, 6);
    const Rect bar = row.centred(row.w, 18);
    canvas.fill(bar, theme.idle, 3);
    const float each = bar.w * static_cast<float>(use.a_block) / static_cast<float>(use.an_sm);
    for (std::uint32_t block = 0; block < blocks; ++block) {
        canvas.fill({bar.x + each * static_cast<float>(block), bar.y, each > 4 ? each - 1 : each, bar.h},
                    resident_colour(theme, block), 2);
    }
    if (is_limit) canvas.outline(bar.grown(3), theme.warning, 5, 1.3F);
}

} // namespace

const GpuModel& shown_gpu_model(const Scene& scene) {
    const std::string& chosen = scene.state.cost.gpu_model;
    return chosen.empty() ? gpu_model_of(*scene.trace()) : gpu_model_named(chosen);
}

std::uint32_t shown_registers(const Scene& scene) {
    const std::uint32_t chosen = scene.state.cost.registers;
    return chosen != 0 ? chosen : block_needs(*scene.trace(), scene.view().launch()).registers;
}

void paint_occupancy_page(Canvas& canvas, Rect& flow, const Scene& scene, Dim3 block, CostMap& map) {
    const Launch& launch = scene.view().launch();
    const GpuModel& model = shown_gpu_model(scene);
    const BlockNeeds needs{block.count(), block_needs(*scene.trace(), launch).shared_bytes, shown_registers(scene)};
    const Occupancy occupancy = occupancy_of(model, needs);
    if (occupancy.warps_a_block == 0)
        return paint_cost_heading(canvas, flow, tr("A block must have from 1 to 1,024 threads."), "");
    const RegisterSource source =
        scene.state.cost.registers != 0 ? RegisterSource::Given : register_source(*scene.trace(), launch);
    paint_cost_heading(
        canvas, flow, occupancy_sentence(model, occupancy),
        joined({trn("{} thread a block", "{} threads a block", needs.threads, grouped(needs.threads)),
                tr("{} of shared memory", kilobytes_text(needs.shared_bytes)), registers_text(needs.registers, source)},
               "  ·  "));
    if (map.controls_height > 0) map.controls = flow.cut_top(map.controls_height, 12);
    paint_warp_slots(canvas, flow, model, occupancy);
    flow.cut_top(12);

    const auto share = [](const auto& a_block, const auto& an_sm) { return tr("{} of {} a block", a_block, an_sm); };
    const std::array<ResourceUse, 4> uses{
        {{tr("Warp slots"), share(occupancy.warps_a_block, model.warps_an_sm), occupancy.warps_a_block,
          static_cast<std::uint64_t>(model.warps_an_sm)},
         {tr("Block slots"), share(1, model.blocks_an_sm), 1, static_cast<std::uint64_t>(model.blocks_an_sm)},
         {tr("Registers"), share(grouped(occupancy.registers_a_block), grouped(registers_an_sm)),
          occupancy.registers_a_block, registers_an_sm},
         {tr("Shared memory"), share(kilobytes_text(occupancy.shared_a_block), kilobytes_text(model.shared_an_sm)),
          occupancy.shared_a_block, static_cast<std::uint64_t>(model.shared_an_sm)}}};
    const bool is_full = occupancy.blocks * occupancy.warps_a_block == static_cast<std::uint32_t>(model.warps_an_sm);
    for (std::size_t resource = 0; resource < uses.size(); ++resource) {
        const std::uint32_t allowed = occupancy.blocks_allowed[resource];
        paint_resource(canvas, flow, uses[resource], occupancy.blocks, allowed,
                       !is_full && allowed == occupancy.blocks);
    }
    const std::uint64_t at_once = std::uint64_t{occupancy.blocks} * model.sms;
    canvas.paragraph(
        flow,
        sentences({tr("Its {} SMs hold {} blocks at once, and this launch has {}.", model.sms, grouped(at_once),
                      grouped(launch.grid.count())),
                   model.reserved_shared() != 0 ? tr("CUDA itself takes 1 KB of shared memory in each block.") : ""}),
        small_font, canvas.theme().muted);
}

} // namespace gridlens::view
