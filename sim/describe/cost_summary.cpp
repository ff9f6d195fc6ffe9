#include "sim/describe/cost_summary.h"

#include "sim/text/words.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <set>

namespace gridlens {
namespace {

template <class Test>
CostTotals totals_where(const SiteCosts& costs, const Test& is_wanted) {
    CostTotals totals;
    for (const SiteCost* site : costs.sites) {
        if (is_wanted(site->worst.kind)) totals += site->totals;
    }
    return totals;
}

/// Such as `a[i].x`.
struct Subscripted {
    std::size_t begin = 0, end = 0;
    std::string_view name;
};

std::vector<Subscripted> subscripts_in(std::string_view line) {
    const auto end_of_name = [&](std::size_t at) {
        while (at < line.size() && (std::isalnum(static_cast<unsigned char>(line[at])) != 0 || line[at] == '_')) ++at;
        return at;
    };
    std::vector<Subscripted> found;
    for (std::size_t begin = 0; begin < line.size(); begin = end_of_name(begin) + 1) {
        const std::size_t name_end = end_of_name(begin);
        if (name_end == begin || !line.substr(name_end).starts_with('[')) continue;
        std::size_t end = name_end;
        for (int depth = 0; end < line.size() && (depth > 0 || line[end] == '[' || line[end] == '.');) {
            depth += line[end] == '[' ? 1 : line[end] == ']' ? -1 : 0;
            end = depth == 0 && line[end] == '.' ? end_of_name(end + 1) : end + 1;
        }
        found.push_back({begin, end, line.substr(begin, name_end - begin)});
    }
    return found;
}

std::string amount_text(CostUnit unit, std::uint64_t form, const std::string& number) {
    if (unit == CostUnit::Sectors) return trn("{} sector", "{} sectors", form, number);
    if (unit == CostUnit::Passes) return trn("{} pass", "{} passes", form, number);
    return unit == CostUnit::Turns ? trn("{} turn", "{} turns", form, number)
                                   : trn("{} address", "{} addresses", form, number);
}

std::string sector_headline(const std::string& access, const WarpRequest& request) {
    const std::set<std::int64_t> places(request.offsets.begin(), request.offsets.end());
    const std::uint64_t used = places.size() * request.size, moved = std::uint64_t{request.cost} * 32;
    const bool reads = request.kind == CostKind::GlobalRead;
    if (used >= moved && reads) {
        return trn("{}: this warp fetches {} sector, and uses all of it",
                   "{}: this warp fetches {} sectors, and uses all of them", request.cost, access, request.cost);
    }
    if (used >= moved) {
        return trn("{}: this warp stores to {} sector, and fills it",
                   "{}: this warp stores to {} sectors, and fills them", request.cost, access, request.cost);
    }
    return reads ? trn("{}: this warp fetches {} sector, and uses {} of its {} bytes",
                       "{}: this warp fetches {} sectors, and uses {} of their {} bytes", request.cost, access,
                       request.cost, used, grouped(moved))
                 : trn("{}: this warp stores to {} sector, and fills {} of its {} bytes",
                       "{}: this warp stores to {} sectors, and fills {} of their {} bytes", request.cost, access,
                       request.cost, used, grouped(moved));
}

} // namespace

std::string_view text_of_line(const Program& program, Location where) {
    std::string_view text = where.file < program.files.size() ? program.files[where.file].text : std::string_view();
    for (std::uint32_t line = 1; line < where.line && !text.empty(); ++line)
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    return where.line == 0 ? "" : text.substr(0, text.find('\n'));
}

CostUnit unit_of(CostKind kind) {
    if (kind == CostKind::GlobalRead || kind == CostKind::GlobalWrite) return CostUnit::Sectors;
    if (kind == CostKind::SharedRead || kind == CostKind::SharedWrite) return CostUnit::Passes;
    return kind == CostKind::GlobalAtomic || kind == CostKind::SharedAtomic ? CostUnit::Turns : CostUnit::Addresses;
}

const LaunchCost* counted_cost(const Launch& launch) {
    return launch.cost && launch.cost->why_not.empty() ? &*launch.cost : nullptr;
}

CostTotals SiteCosts::of(CostKind kind) const {
    return totals_where(*this, [&](CostKind own) { return own == kind; });
}

CostTotals SiteCosts::of(CostUnit unit) const {
    return totals_where(*this, [&](CostKind own) { return unit_of(own) == unit; });
}

const SiteCost* SiteCosts::worst() const {
    const auto found = std::ranges::max_element(sites, {}, [](const SiteCost* site) {
        return std::pair(site->totals.cost - site->totals.ideal, site->totals.cost);
    });
    return found == sites.end() ? nullptr : *found;
}

SiteCosts all_sites(const LaunchCost& cost) {
    SiteCosts all;
    for (const SiteCost& site : cost.sites) {
        if (site.worst.kind != CostKind::Other) all.sites.push_back(&site);
    }
    return all;
}

std::vector<LineCost> cost_by_line(const Program& program, const LaunchCost& cost) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, LineCost> by_line;
    for (const LineLanes& lanes : cost.lines) by_line[{lanes.file, lanes.line}].lanes = lanes;
    for (const SiteCost* site : all_sites(cost).sites) {
        const Location where = program.sites.at(site->worst.site).where;
        LineCost& line = by_line[{where.file, where.line}];
        line.lanes.file = where.file;
        line.lanes.line = where.line;
        line.sites.push_back(site);
    }
    std::vector<LineCost> lines;
    lines.reserve(by_line.size());
    for (auto& [place, line] : by_line) lines.push_back(std::move(line));
    return lines;
}

bool is_wasteful(const CostTotals& totals) {
    return totals.cost > totals.ideal && (totals.cost - totals.ideal) * 10 >= totals.ideal;
}

std::optional<std::int64_t> offset_of_lane(const WarpRequest& request, std::uint32_t lane) {
    if ((request.lanes >> lane & 1) == 0) return {};
    return request.offsets.at(std::popcount(request.lanes & ((1U << lane) - 1)));
}

std::string mean_text(std::uint64_t sum, std::uint64_t count) {
    const std::string text =
        fmt::format("{:.1f}", static_cast<double>(sum) / static_cast<double>(std::max<std::uint64_t>(count, 1)));
    return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

std::string mean_cost_text(CostUnit unit, const CostTotals& totals) {
    const std::string mean = mean_text(totals.cost, totals.requests);
    const std::uint64_t form =
        mean == "1" ? 1 : std::max<std::uint64_t>(2, totals.cost / std::max<std::uint64_t>(totals.requests, 1));
    return amount_text(unit, form, mean);
}

std::string access_text(const Program& program, const Launch& launch, const WarpRequest& request) {
    constexpr std::size_t longest = 48;
    const Location where = program.sites.at(request.site).where;
    const std::string_view line = text_of_line(program, where);
    const std::string buffer = request.buffer < launch.buffers.size() ? launch.buffers[request.buffer].name : "";
    const std::size_t column = std::min<std::size_t>(std::max(where.column, 1U) - 1, line.size());
    // A read's column lies in its expression, and a write's at the operator after it. Inner expressions come later.
    const Subscripted *at_column = nullptr, *by_name = nullptr;
    const std::vector<Subscripted> candidates = subscripts_in(line);
    for (const Subscripted& candidate : candidates) {
        const bool is_another_buffer =
            candidate.name != buffer && std::ranges::count(launch.buffers, candidate.name, &Buffer::name) != 0;
        if (is_another_buffer) continue;
        if (candidate.begin <= column && column <= line.find_first_not_of(' ', candidate.end)) at_column = &candidate;
        if (candidate.name == buffer && (by_name == nullptr || by_name->begin < column)) by_name = &candidate;
    }
    const Subscripted* chosen = at_column != nullptr ? at_column : by_name;
    if (chosen == nullptr) return buffer.empty() ? tr("the access") : buffer;
    if (chosen->end - chosen->begin > longest) return fmt::format("{}[…]", chosen->name);
    return std::string(line.substr(chosen->begin, chosen->end - chosen->begin));
}

std::string request_headline(const Program& program, const Launch& launch, const WarpRequest& request) {
    const std::string access = access_text(program, launch, request);
    const std::uint32_t cost = request.cost;
    switch (unit_of(request.kind)) {
    case CostUnit::Sectors:
        return sector_headline(access, request);
    case CostUnit::Passes:
        if (cost == request.ideal)
            return trn("{}: {} pass, with no bank conflict", "{}: {} passes, with no bank conflict", cost, access,
                       cost);
        return trn("{}: {} pass, as lanes need different words of one bank",
                   "{}: {} passes, as lanes need different words of one bank", cost, access, cost);
    case CostUnit::Turns:
        if (cost == 1) return tr("{}: no two lanes of this warp update the same address", access);
        return tr("{}: {} lanes of this warp take turns at one address", access, cost);
    default:
        if (cost == 1) return tr("{}: one address of constant memory serves the whole warp", access);
        return tr("{}: {} addresses of constant memory, served one after another", access, cost);
    }
}

std::vector<CostPart> cost_parts(const LaunchCost& cost) {
    std::vector<CostPart> parts;
    const SiteCosts all = all_sites(cost);
    const auto add = [&](std::string name, CostUnit unit, const CostTotals& totals) {
        if (totals.requests == 0) return;
        parts.push_back({std::move(name), amount_text(unit, totals.cost, grouped(totals.cost)),
                         trn("ideal {}, in {} request", "ideal {}, in {} requests", totals.requests,
                             grouped(totals.ideal), grouped(totals.requests)),
                         totals});
    };
    add(tr("Global reads"), CostUnit::Sectors, all.of(CostKind::GlobalRead));
    add(tr("Global writes"), CostUnit::Sectors, all.of(CostKind::GlobalWrite));
    add(tr("Shared memory"), CostUnit::Passes, all.of(CostUnit::Passes));
    add(tr("Constant reads"), CostUnit::Addresses, all.of(CostUnit::Addresses));
    add(tr("Atomics"), CostUnit::Turns, all.of(CostUnit::Turns));
    return parts;
}

std::string times_read_sentence(const Launch& launch, const BufferCost& buffer) {
    const std::string& name = launch.buffers.at(buffer.buffer).name;
    if (buffer.reads == buffer.elements_read * buffer.most_reads) {
        return trn("{}: {} reads of {} elements, {} time each", "{}: {} reads of {} elements, {} times each",
                   buffer.most_reads, name, grouped(buffer.reads), grouped(buffer.elements_read),
                   grouped(buffer.most_reads));
    }
    return tr("{}: {} reads of {} elements, up to {} times each", name, grouped(buffer.reads),
              grouped(buffer.elements_read), grouped(buffer.most_reads));
}

std::string cost_caveat(const LaunchCost& cost) {
    return cost.from_simulator ? tr("Counted on the simulator, from the source as written; these are not timings.")
                               : tr("Counted from the source as written; these are not timings.");
}

const GpuModel& gpu_model_of(const Trace& trace) {
    if (trace.request.device != DeviceKind::Cuda || trace.program.capability == 0)
        return gpu_model_named(trace.request.gpu_model);
    const GpuModel* nearest = &gpu_models().front();
    for (const GpuModel& model : gpu_models()) {
        if (trace.device_name.find(model.label) != std::string::npos &&
            model.capability == static_cast<int>(trace.program.capability)) {
            return model;
        }
        if (model.capability <= static_cast<int>(trace.program.capability)) nearest = &model;
    }
    return *nearest;
}

RegisterSource register_source(const Trace& trace, const Launch& launch) {
    if (trace.request.registers != 0) return RegisterSource::Given;
    return trace.program.kernels.at(launch.kernel).registers != 0 ? RegisterSource::Ptxas : RegisterSource::Assumed;
}

BlockNeeds block_needs(const Trace& trace, const Launch& launch) {
    const Kernel& kernel = trace.program.kernels.at(launch.kernel);
    const std::array by_source{assumed_thread_registers, kernel.registers, trace.request.registers};
    return {launch.block.count(), kernel.static_shared_bytes + launch.shared_bytes,
            by_source.at(static_cast<std::size_t>(register_source(trace, launch)))};
}

std::string registers_text(std::uint32_t registers, RegisterSource source) {
    if (source == RegisterSource::Assumed) return tr("{} registers a thread (assumed)", registers);
    return source == RegisterSource::Ptxas ? tr("{} registers a thread (by ptxas)", registers)
                                           : tr("{} registers a thread (as set)", registers);
}

std::string occupancy_sentence(const GpuModel& model, const Occupancy& occupancy) {
    const std::uint32_t warps = occupancy.blocks * occupancy.warps_a_block;
    if (warps == static_cast<std::uint32_t>(model.warps_an_sm))
        return tr("An SM of the {} holds {} of these blocks: all of its warps.", model.label, occupancy.blocks);
    constexpr std::array limits{tr_later("The warp slots left are too few for another block."),
                                tr_later("The number of blocks is the limit."), tr_later("Registers are the limit."),
                                tr_later("Shared memory is the limit.")};
    const std::string held = occupancy.blocks == 0
                                 ? tr("An SM of the {} cannot hold one of these blocks.", model.label)
                                 : tr("An SM of the {} holds {} of these blocks: {}% of its warps.", model.label,
                                      occupancy.blocks, (warps * 100 + model.warps_an_sm / 2) / model.warps_an_sm);
    return sentences({held, tr(limits.at(static_cast<std::size_t>(occupancy.limit)))});
}

} // namespace gridlens
