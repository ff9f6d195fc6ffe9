// Deals the GPU's one log of events out to the blocks, and gives each printf its text.
#include "cuda/driver.h"
#include "cuda/read_recording.h"

#include <algorithm>
#include <charconv>

namespace gridlens::gpu {
namespace {

using Texts = std::unordered_map<std::uint64_t, std::string_view>;

std::string remove_tags(std::string_view printed, Texts& texts) {
    std::string plain;
    for (std::size_t opener = printed.find(tag_opener); opener != std::string_view::npos;
         opener = printed.find(tag_opener)) {
        plain += printed.substr(0, opener);
        printed.remove_prefix(opener + tag_opener.size());
        std::uint64_t event = recording::no_event;
        const char* const end = std::from_chars(printed.data(), printed.data() + printed.size(), event, 16).ptr;
        printed.remove_prefix(
            std::min(printed.size(), static_cast<std::size_t>(end - printed.data()) + tag_closer.size()));
        const std::string_view text = printed.substr(0, printed.find(text_closer));
        if (event != recording::no_event) texts[event] = text;
        plain += text;
        printed.remove_prefix(std::min(printed.size(), text.size() + text_closer.size()));
    }
    return plain += printed;
}

void tell(Recorded& recorded, const recording::Event& told, const std::string_view* text) {
    const std::uint64_t threads = recorded.launch.block.count();
    BlockStory& story = recorded.launch.stories.at(told.thread / threads);
    Event event{.first = told.first, .second = told.second, .site = told.site};
    event.thread = static_cast<std::uint16_t>(told.thread % threads) & 1023U;
    event.outcome = (told.flags & recording::Event::outcome) != 0;
    event.turned_away = (told.flags & recording::Event::turned_away) != 0;
    event.faulted = (told.flags & recording::Event::faulted) != 0;
    if (told.origin != recording::no_origin) {
        event.buffer = recorded.origins[told.origin].buffer;
        if (event.buffer == no_buffer && !event.faulted) return;
    }
    if (text != nullptr) {
        event.first = static_cast<std::int64_t>(story.printed.size());
        story.printed.emplace_back(*text);
    }
    story.events.push_back(event);
}

} // namespace

std::string without_tags(std::string_view printed) {
    Texts unused;
    return remove_tags(printed, unused);
}

std::string read_stories(Recorded& recorded, std::string_view printed) {
    Texts texts;
    std::string plain = remove_tags(printed, texts);
    const recording::Launch& layout = recorded.layout;
    std::vector<BlockStory>& stories = recorded.launch.stories;
    const std::uint64_t threads = recorded.launch.block.count();
    const bool is_complete = recorded.counters.events <= layout.most_events;
    // Stories for only the start of a launch would play back as if the rest had done nothing.
    const Request& run = recorded.setting.request;
    const bool is_wanted = run.detail || (run.focus && run.focus->launch == recorded.setting.launch.number);
    if (layout.story_threads == 0 || (!is_complete && !is_wanted && layout.story_threads > threads)) return plain;

    for (std::uint64_t first = 0; first < layout.story_threads; first += threads) {
        const std::uint64_t block = (layout.first_story_thread + first) / threads;
        stories.push_back({.block = block, .complete = is_complete});
        if (!recorded.steps.empty()) stories.back().lines_run = recorded.picture.lines_run(recorded.steps_of(block));
    }
    const std::vector<recording::Event> events =
        download(layout.events, std::min(recorded.counters.events, layout.most_events));
    for (std::uint64_t number = 0; number < events.size(); ++number) {
        const auto text = texts.find(number);
        tell(recorded, events[number], text != texts.end() ? &text->second : nullptr);
    }
    return plain;
}

} // namespace gridlens::gpu
