// Packs a page's content into the file. The user's text is inside compressed data, but for an escaped summary.
#include "app/page/page.h"

#include "app/page/page_content.h"
#include "app/page/page_parts.h"
#include "sim/text/text_file.h"
#include "sim/text/words.h"

#include <boost/algorithm/hex.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <zlib.h>

#include <fstream>

namespace gridlens::view {
namespace {

namespace iterators = boost::archive::iterators;

constexpr std::string_view could_not_start_mark = R"(<meta name="gridlens" content="could-not-start">)";

std::string base64_of(const std::string& bytes) {
    using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
    return std::string(Digits(bytes.data()), Digits(bytes.data() + bytes.size()))
        .append((3 - bytes.size() % 3) % 3, '=');
}

std::string as_markup(const std::string& text) {
    return boost::property_tree::xml_parser::encode_char_entities(text);
}

std::string deflated(const std::string& text) {
    uLongf size = compressBound(text.size());
    std::string bytes(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
                 text.size()) != Z_OK)
        throw std::bad_alloc();
    bytes.resize(size);
    return bytes;
}

/// For a viewer that runs no script, such as a mail program's preview.
std::string plain_summary(const Json& content) {
    constexpr std::size_t most_findings = 10;
    std::string summary;
    const auto add = [&](const Json& paragraphs) {
        for (const Json& paragraph : paragraphs) summary += "<p>" + as_markup(paragraph[2]) + "</p>\n";
    };
    for (const Json& launch : content["launches"]) {
        if (launch["number"] == content["opening"]["launch"]) add(launch["views"][0]["heading"]);
    }
    const Json& rows = content["runs"][0]["findings"]["rows"];
    for (std::size_t row = 0; row < std::min(rows.size(), most_findings); ++row) add(rows[row]["text"]);
    return summary + "<p>" + as_markup(tr("The picture needs a browser from 2023 or later, with JavaScript on.")) +
           "</p>";
}

std::string page_file(const Json& content, bool could_start) {
    const auto hash_of = [](const PagePart& part) {
        return base64_of(boost::algorithm::unhex(std::string(part.sha256)));
    };
    std::string language = current_language();
    std::ranges::replace(language, '_', '-');
    return fmt::format(
        fmt::runtime(page_markup.text), fmt::arg("language", as_markup(language)),
        fmt::arg("mark", could_start ? "" : could_not_start_mark), fmt::arg("title", as_markup(content["title"])),
        fmt::arg("summary", plain_summary(content)), fmt::arg("style", page_style.text),
        fmt::arg("style_hash", hash_of(page_style)), fmt::arg("script", page_script.text),
        fmt::arg("script_hash", hash_of(page_script)),
        fmt::arg("data", base64_of(deflated(content.dump(-1, ' ', false, Json::error_handler_t::replace)))));
}

} // namespace

void export_page(const Trace& trace, const SecondRun& second, const PageOptions& options,
                 const std::filesystem::path& path) {
    if (options.launch && !trace.launches.empty() && *options.launch >= trace.launches.size()) {
        throw std::runtime_error(
            tr("There is no launch {}: they are numbered from 0 to {}.", *options.launch, trace.launches.size() - 1));
    }
    // How well a run compresses is known only afterwards. The last share holds a little text, and always fits.
    std::string file;
    for (const double share : {1.0, 0.5, 0.15, 0.0}) {
        file = page_file(page_content(trace, second, options, share), trace.ending.kind != EndKind::CouldNotStart);
        if (file.size() <= largest_page_bytes) break;
    }
    save_file(path, file);
}

bool is_worth_keeping(const std::filesystem::path& path) {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(path, missing) || std::filesystem::is_empty(path, missing)) return false;
    std::string start(256, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start.find(could_not_start_mark) == std::string::npos;
}

} // namespace gridlens::view
