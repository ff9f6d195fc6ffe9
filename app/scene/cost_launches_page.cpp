// The launches of a run side by side, each measure on one scale.
#include "app/scene/cost_view.h"
#include "app/scene/stage_words.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

constexpr std::size_t most_launch_rows = 12;

/// `whole` is drawn, and the part of it above `needed` is marked as waste.
struct Measure {
    std::uint64_t whole = 0, needed = 0;
    bool operator==(const Measure&) const = default;
};

constexpr std::array measure_names{tr_later("sectors moved"), tr_later("shared passes"), tr_later("constant addresses"),
                                   tr_later("atomic turns"), tr_later("lane steps")};
using Measures = std::array<Measure, measure_names.size()>;

struct LaunchRow {
    std::string name, shape;
    Measures measures;
    std::optional<std::uint32_t> number; ///< Empty for a launch of the run that is compared.
    bool is_on_view = false;
};

LaunchRow row_of(const Program& program, const Launch& launch) {
    LaunchRow row{program.kernels.at(launch.kernel).name, shape_text(launch)};
    const SiteCosts all = all_sites(*launch.cost);
    for (const CostUnit unit : cost_units)
        row.measures[static_cast<std::size_t>(unit)] = {all.of(unit).cost, all.of(unit).ideal};
    for (const LineLanes& line : launch.cost->lines) {
        row.measures.back().whole += line.warp_steps * warp_size;
        row.measures.back().needed += line.lanes;
    }
    return row;
}

/// A launch that repeats the one before it is left out, and so are those far from the one on view.
std::vector<LaunchRow> launch_rows(const Scene& scene) {
    const Trace& trace = *scene.trace();
    std::vector<LaunchRow> rows;
    bool has_own = false;
    for (std::uint32_t number = 0; number < trace.launches.size() && !(has_own && rows.size() >= most_launch_rows);
         ++number) {
        if (counted_cost(trace.launches[number]) == nullptr) continue;
        LaunchRow row = row_of(trace.program, trace.launches[number]);
        row.number = number;
        row.is_on_view = number == scene.launch_number();
        const bool repeats = !rows.empty() && rows.back().name == row.name && rows.back().measures == row.measures &&
                             trace.launches[*rows.back().number].where == trace.launches[number].where;
        if (repeats && !row.is_on_view) continue;
        has_own |= row.is_on_view;
        if (rows.size() == most_launch_rows) rows.erase(rows.begin());
        rows.push_back(std::move(row));
    }
    if (scene.side_count() == 2 && &scene.view(1).trace() != &trace &&
        counted_cost(scene.view(1).launch()) != nullptr) {
        rows.push_back(row_of(scene.view(1).trace().program, scene.view(1).launch()));
        rows.back().shape = scene.side_name(1);
    }
    return rows;
}

void paint_measure(Canvas& canvas, Rect box, Measure measure, std::uint64_t most) {
    const Theme& theme = canvas.theme();
    const float room = std::max(box.w - canvas.width(grouped(most), small_font) - 8, 10.0F);
    const auto length = [&](std::uint64_t count) {
        return count == 0
                   ? 0
                   : std::max(room * static_cast<float>(static_cast<double>(count) / static_cast<double>(most)), 2.0F);
    };
    const Rect bar = box.centred(box.w, 20);
    if (measure.whole > measure.needed) canvas.fill({bar.x, bar.y, length(measure.whole), bar.h}, theme.warning, 2);
    canvas.fill({bar.x, bar.y, length(std::min(measure.needed, measure.whole)), bar.h}, theme.accent, 2);
    canvas.text({bar.x + length(measure.whole) + 6, bar.centre().y}, grouped(measure.whole), small_font,
                measure.whole == 0 ? theme.muted : theme.text);
}

void paint_measure_legend(Canvas& canvas, Rect& flow) {
    const Theme& theme = canvas.theme();
    Rect row = flow.cut_top(24, 2);
    for (const auto& [colour, text] : {std::pair{theme.accent, tr("the ideal for these accesses")},
                                       {theme.warning, tr("above it, or spent by idle lanes")}}) {
        if (is_narrow(flow) && row.x > flow.x) row = flow.cut_top(24, 2);
        canvas.fill(row.cut_left(16, 8).grown(0, -5), colour, 2);
        row.cut_left(canvas.text(row.left_middle(), text, small_font, theme.muted), 22);
    }
    canvas.paragraph(flow, tr("A warp that runs a line takes 32 lane steps, however few of its lanes are active."),
                     small_font, theme.muted);
}

} // namespace

void paint_launches_page(Canvas& canvas, Rect& flow, const Scene& scene, CostMap& map) {
    const Theme& theme = canvas.theme();
    const std::vector<LaunchRow> rows = launch_rows(scene);
    paint_cost_heading(canvas, flow,
                       rows.size() > 1 ? tr("Launches side by side, on one scale") : tr("The whole launch"),
                       cost_caveat(*scene.view().launch().cost));
    std::vector<std::pair<std::size_t, std::uint64_t>> columns; // Each measure that is in use, and its largest value.
    for (std::size_t measure = 0; measure < measure_names.size(); ++measure) {
        std::uint64_t most = 0;
        for (const LaunchRow& row : rows) most = std::max(most, row.measures[measure].whole);
        if (most != 0) columns.emplace_back(measure, most);
    }
    const float name_width = std::min(flow.w * 0.27F, 260.0F);
    const float width = (flow.w - name_width - 18) / static_cast<float>(std::max<std::size_t>(columns.size(), 1)) - 10;
    const bool stacks = is_narrow(flow);
    Rect heading = flow.cut_top(stacks ? 0 : 22);
    heading.cut_left(name_width + 18);
    for (const auto& [measure, most] : columns) {
        if (!stacks) canvas.text_in(heading.cut_left(width, 10), tr(measure_names[measure]), small_font, theme.muted);
    }
    constexpr float stacked_height = 24;
    const float label_height = canvas.line_height(code_font) + canvas.line_height(small_font) + 2;
    for (const LaunchRow& row : rows) {
        Rect box =
            flow.cut_top(label_height + (stacks ? stacked_height * static_cast<float>(columns.size()) + 6 : 0), 2);
        if (row.number) map.launches.emplace_back(box, *row.number);
        if (row.is_on_view && rows.size() > 1) {
            canvas.fill(box, theme.panel, 4);
            canvas.fill({box.x, box.y, 3, box.h}, theme.text, 1.5F);
        }
        box.cut_left(10);
        Rect label = (stacks ? box.cut_top(label_height) : box.cut_left(name_width, 8)).grown(0, -2);
        const std::string name =
            row.number && rows.size() > 1 ? fmt::format("{} {}", *row.number + 1, row.name) : row.name;
        canvas.text_in(label.cut_top(label.h / 2), name, code_font, theme.text);
        canvas.text_in(label, row.shape, small_font, theme.muted);
        for (const auto& [measure, most] : columns) {
            Rect place = stacks ? box.cut_top(stacked_height) : box.cut_left(width, 10);
            if (stacks)
                canvas.text_in(place.cut_left(place.w * 0.42F, 6), tr(measure_names[measure]), small_font, theme.muted);
            paint_measure(canvas, place, row.measures[measure], most);
        }
    }
    flow.cut_top(8);
    paint_measure_legend(canvas, flow);
}

} // namespace gridlens::view
