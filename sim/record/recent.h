// A few entries, with the one last used first. Most blocks of a launch repeat a recent one, so it is found at once.
#pragma once

#include <algorithm>
#include <vector>

namespace gridlens::record {

template <class Entry, std::size_t most>
class Recent {
public:
    /// Null if none matches.
    template <class Test>
    const Entry* find(Test matches) {
        const auto found = std::ranges::find_if(entries_, matches);
        return found == entries_.end() ? nullptr : &to_front(found);
    }

    /// An entry to overwrite: the longest unused, once there are `most`.
    Entry& make_room() {
        if (entries_.size() < most) entries_.emplace_back();
        return to_front(entries_.end() - 1);
    }

private:
    Entry& to_front(typename std::vector<Entry>::iterator entry) {
        std::rotate(entries_.begin(), entry, entry + 1);
        return entries_.front();
    }

    std::vector<Entry> entries_;
};

} // namespace gridlens::record
